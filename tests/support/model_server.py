"""A real HTTP server on 127.0.0.1 that speaks OpenAI's chat completions and responses, and Anthropic's messages."""

import json
import socket
import struct
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import spillover


@dataclass
class Received:
    provider: str
    headers: dict
    body: dict

    @property
    def messages(self):
        return self.body["input" if self.provider == "openai-responses" else "messages"]

    @property
    def system(self):
        return _text(self.body["system"] if self.provider == "anthropic" else self.messages[0]["content"])

    @property
    def prompt(self):
        return _text(self.messages[-1]["content"])

    @property
    def view(self):
        return view_in(self.messages)

    @property
    def is_retry(self):
        return "could not be used" in self.prompt


def view_in(messages):
    return json.loads(next(line for line in _text(messages[-1]["content"]).split("\n") if line.startswith("{")))


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


@dataclass
class Says:
    """A model's answer. A plain string or a dict from a script stands for one of these."""

    text: str | None
    reasoning: str | None = None
    ending: str = "stop"  # or "length" or "refusal"
    tokens: tuple | str | None = "counted"  # (input, output); None leaves usage out
    delay: float = 0


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


RESET, SILENCE = object(), object()


def playing(game, bot):
    """A script that answers as a built-in bot would."""
    return lambda request: spillover.bot(game, bot)(request.view)


class ModelServer(ThreadingHTTPServer):
    """`script(received)` gives each answer. Use it as a context manager."""

    request_queue_size = 512

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.received, self.closing = script, [], threading.Event()

    def url(self, provider="openai"):
        return f"http://127.0.0.1:{self.server_port}" + ("" if provider == "anthropic" else "/v1")

    def model(self, provider="openai", model="test-model", **options):
        return spillover.Model(f"{provider}:{model}", base_url=self.url(provider), **options)

    def variables(self):
        return {"OPENAI_BASE_URL": self.url("openai"), "ANTHROPIC_BASE_URL": self.url("anthropic")}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # the client gave up, as many tests make it

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if (path := urlsplit(self.path).path) not in _PROTOCOLS:  # as a proxy, it is sent whole addresses
            self._send(Raw(404, {"detail": "Not Found"}))
            return
        provider, wrap = _PROTOCOLS[path]
        request = Received(provider, {key.lower(): value for key, value in self.headers.items()}, body)
        self.server.received.append(request)
        answer = self.server.script(request)
        if answer is SILENCE or answer is RESET:
            self.server.closing.wait(None if answer is SILENCE else 0)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        if isinstance(answer, str | dict):
            answer = Says(answer if isinstance(answer, str) else json.dumps(answer))
        if isinstance(answer, Says):
            self.server.closing.wait(answer.delay)
            counted = len(request.system + request.prompt) // 3, len(answer.text or "") // 3
            answer = Raw(
                200, wrap(answer, body["model"] + "-0001", counted if answer.tokens == "counted" else answer.tokens)
            )
        self._send(answer)

    def _send(self, answer):
        is_page = isinstance(answer.body, str)
        data = (answer.body if is_page else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "text/html" if is_page else "application/json", "Content-Length": len(data)}
        for key, value in (headers | answer.headers).items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def _chat_completion(says, model, tokens):
    refused = says.ending == "refusal"
    message = {
        "role": "assistant",
        "content": None if refused else says.text,
        "refusal": says.text if refused else None,
    }
    message |= {"reasoning_content": says.reasoning} if says.reasoning else {}
    choice = {"index": 0, "message": message, "finish_reason": "stop" if refused else says.ending}
    usage = (
        {"usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}}
        if tokens
        else {}
    )
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], **usage}


def _message(says, model, tokens):
    content = [{"type": "thinking", "thinking": says.reasoning, "signature": "s"}] if says.reasoning else []
    content += [{"type": "text", "text": says.text}] if says.text else []
    ending = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[says.ending]
    usage = {"usage": {"input_tokens": tokens[0], "output_tokens": tokens[1]}} if tokens else {}
    return {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": ending,
        **usage,
    }


def _response(says, model, tokens):
    output = (
        [{"type": "reasoning", "summary": [{"type": "summary_text", "text": says.reasoning}]}] if says.reasoning else []
    )
    part = (
        {"type": "refusal", "refusal": says.text}
        if says.ending == "refusal"
        else {"type": "output_text", "text": says.text}
    )
    output += [{"type": "message", "role": "assistant", "content": [part]}] if says.text else []
    cut_off = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    body = {"id": "r1", "object": "response", "model": model, "output": output, "status": "completed", "error": None}
    if tokens:
        body["usage"] = {"input_tokens": tokens[0], "output_tokens": tokens[1], "total_tokens": sum(tokens)}
    return body | (cut_off if says.ending == "length" else {})


_PROTOCOLS = {
    "/v1/chat/completions": ("openai", _chat_completion),
    "/v1/responses": ("openai-responses", _response),
    "/v1/messages": ("anthropic", _message),
}
