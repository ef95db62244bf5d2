"""What the model wrote, in a response of any protocol. Nothing is asked of the envelope that a move does not need."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from spillover.match import Json
from spillover.seats.model.wire import part_of

Ending = Literal["complete", "cut off", "refused", "rejected", "abandoned", "unknown"]
"""The server rejected what the model wrote, or abandoned the work for reasons of its own."""

_REASONS: dict[Ending, str] = {
    "complete": "stop eos eos_token end_turn stop_sequence tool_calls tool_use function_call completed",
    "cut off": "length max_tokens max_output_tokens model_length model_context_window_exceeded pause_turn",
    "refused": "content_filter content_filtered refusal sensitive guardrail_intervened safety prohibited_content",
    "rejected": "function_call_filter malformed_function_call",
    "abandoned": "error network_error abort insufficient_system_resource schema_enforcement_failed failed cancelled",
}
_ENDINGS = {reason: ending for ending, reasons in _REASONS.items() for reason in reasons.split()}

Piece = tuple[Literal["text", "reasoning", "refusal"], str]


@dataclass(frozen=True)
class Completion:
    text: str = ""
    """Its content, and then the arguments of any tool that it called."""

    reasoning: str = ""
    ending: Ending = "complete"
    why: str = ""
    """The ending, in the server's words."""

    model: str = ""


def completion_in(body: Json) -> Completion | None:
    """None if the body is no model's answer."""
    match body:
        case {"choices": [dict(choice), *_]}:
            message = choice.get("message") or choice.get("delta")
            output = message if isinstance(message, dict) else choice.get("text")
            reasons = [choice.get("finish_reason"), _known(choice.get("native_finish_reason"))]
        case {"output": list(output)}:
            reasons = [part_of(body, "incomplete_details").get("reason"), body.get("status")]
        case {"content": _} | {"stop_reason": _}:
            output, reasons = body.get("content"), [body.get("stop_reason")]
        case _:
            return None
    reason = next((str(reason) for reason in reasons if _ending(reason) != "complete"), "")
    if output is None and not reason:
        return None
    pieces = [*_pieces(output)]

    def joined(kind: str) -> str:
        return "".join(text for piece, text in pieces if piece == kind)

    model = body["model"] if isinstance(body.get("model"), str) else ""
    if refusal := joined("refusal").strip():
        return Completion(joined("text"), joined("reasoning"), "refused", refusal, model)
    why = part_of(body, "stop_details").get("explanation") or reason
    return Completion(joined("text"), joined("reasoning"), _ending(reason), str(why), model)


def _ending(reason: object) -> Ending:
    word = str(reason or "stop").partition(":")[0].strip().lower()  # Gemini writes `content_filter: OTHER`
    return _ENDINGS.get(word, "unknown")


def _known(reason: object) -> object:
    """OpenRouter passes on each provider's own word too, and it is at times the truer one."""
    return None if _ending(reason) == "unknown" else reason


def _pieces(output: object) -> Iterator[Piece]:
    """Messages, content blocks and output items nest alike in all the protocols."""
    match output:
        case str(text):
            yield "text", text
        case list(blocks):
            for block in blocks:
                yield from _pieces(block)
        case {"type": "thinking" | "reasoning" | "reasoning_text"} | {"thought": True} | {"phase": "commentary"}:
            yield from _as_reasoning([part_of(output).get(key) for key in ("thinking", "summary", "content", "text")])
        case {"type": "text" | "output_text" | "summary_text", "text": text}:
            yield from _pieces(text)
        case {"type": "tool_use", "input": given} | {"function": {"arguments": given}} | {"arguments": given}:
            yield "text", "\n" + (given if isinstance(given, str) else json.dumps(given))
        case dict(message) if message.get("type") in (None, "message", "refusal"):
            yield from _as_reasoning(message.get("reasoning_content") or message.get("reasoning"))
            content = message.get("content", message.get("text"))
            is_parsed = isinstance(content, dict) and "type" not in content  # as some servers give constrained output
            yield from _pieces(json.dumps(content) if is_parsed else content)
            yield from _pieces(message.get("tool_calls") or message.get("function_call"))
            if isinstance(refusal := message.get("refusal"), str):
                yield "refusal", refusal


def _as_reasoning(output: object) -> Iterator[Piece]:
    return (("reasoning", text) for _, text in _pieces(output))
