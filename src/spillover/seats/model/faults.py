"""Whose fault it is that no answer came, and whether it may pass."""

import json
import re
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Literal

import httpx2

from spillover.match import Json
from spillover.seats.model.completions import Completion, Ending
from spillover.seats.model.options import Model
from spillover.seats.model.wire import Response, part_of

Kind = Literal["lasting", "passing", "overload", "no answer"]
"""No answer is silence, a broken connection, or a body that no model's server would send."""

LONGEST_DETAIL = 400
_PASSING_STATUSES = (408, 409, 424, 425, 499)
_OVERLOAD_STATUSES = (429, 498, 503, 529)
_STATUSES_IN_WORDS = {
    "rate_limit|too_many_requests|resource_exhausted": 429,
    "authentication_error|invalid_api_key": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error|model_not_found": 404,
    "invalid_request_error|invalid_prompt": 400,
}

# Patterns for the whole of an error: servers put the telling word in its code, its type or its message.
_SLIPS: dict[Ending, str] = {
    "cut off": "max_tokens or model output limit was reached",
    "refused": "output blocked by content filtering",
    "rejected": "failed_generation|tool_use_failed|json_validate_failed|output_parse_failed",
}
_NO_QUOTA = (
    "insufficient_quota|exceeded_current_quota|hard_limit_reached|spend_limit|usage_limit_(reached|exceeded)"
    r"|budget_exceeded|credit.balance|insufficient.balance|specified[\w ]* api usage limits|quotaId\W+\w*PerDay"
)
_OVERLOAD = "overloaded|(over|at|out of|no) capacity"
_NEVER_FITS = "request too large"  # for a whole minute's allowance of tokens
_BAD_KEY = "(invalid|incorrect|missing|valid|no).api.?key|api.key.(not.valid|invalid)|authenticat"
_OVERFLOW = r"context.(length|size|window)|(prompt|input) is too long|input token count|maximum (prompt|model) length"
_FILTERED = "content_filter|flagged"
_OTHER_PROTOCOL = r"supported (in|by|with|via) (the )?\W?(v1/)?responses|not a chat model|use (the )?\W?(v1/)?responses"
_NO_SUCH_PATH = "(unexpected|unknown|invalid|no such) (request )?(endpoint|url|path|route)|no route(?! to)|cannot post"
_NO_SUCH_MODEL = "model|deployment|no endpoints"


@dataclass(frozen=True)
class Fault:
    kind: Kind
    cause: str
    detail: str = ""
    retry_after: float = 0

    def __str__(self) -> str:
        detail = " ".join(self.detail[:10_000].split()).rstrip(".")[:LONGEST_DETAIL]
        return f"{self.cause} ({detail})" if detail else self.cause


def error_in(response: Response) -> Json | None:
    """Some servers put one inside a 200, and some put a blank one beside every answer."""
    match response.body:
        case {"error": dict(error)} if any(error.values()):
            return error
        case {"choices": [{"error": dict(error)}, *_]} if any(error.values()):
            return error
        case {"error": str(message)} | {"choices": [{"error": str(message)}, *_]} if message:
            return {"message": message} | response.body
        case {"object": "error"}:
            return response.body
    return None if 200 <= response.status < 300 else response.body or {"message": response.text}


def slip_in(error: Json, response: Response) -> Completion | None:
    """An error that is the model's own: its server would not pass on what it wrote."""
    for ending, pattern in _SLIPS.items():
        if _status_of(error, response) in (400, 422) and _says(error, pattern):
            written = error.get("failed_generation") or ""
            return Completion(written if isinstance(written, str) else json.dumps(written), "", ending, _words(error))
    return None


def refuses_max_tokens(response: Response) -> bool:
    return _says(error_in(response) or {}, r"use \W*max_completion_tokens")


def fault_of_error(error: Json, response: Response, model: Model) -> Fault:
    retry_after = _retry_after(error, response)
    kind, cause = _diagnosis(error, response, model, asks_to_wait=retry_after is not None)
    fault = Fault(kind, cause, f"HTTP {response.status}: {_words(error)}".rstrip(": "), retry_after or 0)
    match response.headers.get("x-should-retry", "").lower():
        case "false":
            return replace(fault, kind="lasting")
        case "true" if kind == "lasting":
            return replace(fault, kind="passing")
    return fault


def _diagnosis(error: Json, response: Response, model: Model, asks_to_wait: bool) -> tuple[Kind, str]:
    status, address = _status_of(error, response), model.address()
    if status == 402 and asks_to_wait:  # OpenRouter's credit is held by calls in flight
        return "overload", "it is rate limited"
    if status == 402 or _says(error, _NO_QUOTA) or "spend_limit" in response.headers.values():
        return "lasting", "its quota is exhausted"
    if _says(error, _NEVER_FITS):
        return "lasting", "one request is more than its server allows: lower the option max_tokens"
    # A refusal may quote the prompt, in which hospitals are overloaded.
    if status in _OVERLOAD_STATUSES or (not 400 <= status < 500 and _says(error, _OVERLOAD)):
        return "overload", "it is rate limited" if status == 429 else "its server is overloaded, or not ready"
    if _says(error, _OVERFLOW):
        return "lasting", "its context overflowed: raise the server's context size, or lower the option max_tokens"
    if status >= 500 or status in _PASSING_STATUSES:
        return "passing", "its server failed"
    if status == 401 or _says(error, _BAD_KEY):
        return "lasting", _refusal_of_key(model)
    if 300 <= status < 400:
        return "lasting", f"{address} redirects to {response.headers.get('location')}: give the new address"
    if model.provider == "openai" and _says(error, _OTHER_PROTOCOL):
        return "lasting", f"it is not served as chat completions: write openai-responses:{model.model_id}"
    if status == 405 or _says(error, _NO_SUCH_PATH) or (status == 404 and _is_bare_not_found(error, response, model)):
        return "lasting", f"{address} has no such path: {_how_addresses_end(model)}"
    if status == 404 or _says(error, "model_not_found"):
        return "lasting", f"the model '{model.model_id}' is unknown at {address}"
    if status < 300:
        return "passing", "its server failed"
    if _says(error, _FILTERED):
        return "lasting", "its server's content filter blocked the prompt"
    return "lasting", "its request was refused"


def fault_of_stranger(response: Response, model: Model) -> Fault:
    """For a body that is neither an answer nor an error."""
    advice = f": {_how_addresses_end(model)}" if response.text.startswith("<") else ""
    return Fault("no answer", f"{model.address()} sent something that is not a model's answer{advice}", response.text)


def fault_of_answer(completion: Completion, output_tokens: int | None) -> Fault | None:
    """None if it is the model's to answer for."""
    if completion.ending == "abandoned":
        return Fault("passing", "its server gave up on the answer", completion.why)
    if completion.ending == "unknown":
        return Fault("no answer", "its answer ended for a reason that is not known to mean complete", completion.why)
    is_blank = not (completion.text + completion.reasoning).strip()
    if is_blank and (completion.ending, output_tokens) in (("complete", None), ("complete", 0), ("cut off", 0)):
        return Fault("passing", "its server generated nothing")
    return None


def fault_of_connection(error: BaseException, model: Model, proxy: str | None) -> Fault:
    place = f"{model.address()}, through the environment's proxy at {proxy}," if proxy else model.address()
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    for link in chain:
        if isinstance(link, ssl.SSLCertVerificationError):
            cause = f"{place} has a certificate that is not trusted: name its authority's file in SSL_CERT_FILE"
            return Fault("lasting", cause, link.verify_message)
    # The earliest error has the telling words, unless it only says that TLS was waiting.
    words = [str(link) for link in chain if str(link) and not isinstance(link, ssl.SSLWantReadError)]
    detail = words[-1] if words else type(error).__name__
    if isinstance(error, httpx2.ConnectError) and any(isinstance(link, ssl.SSLError) for link in chain):
        return Fault("no answer", f"{place} makes no TLS connection: if it serves plain HTTP, write http://", detail)
    return Fault("no answer", f"{place} is unreachable", detail)


def _says(error: Json, pattern: str) -> bool:
    """What the model wrote, or was sent, is no part of what its server says."""
    own = {key: key if key == "failed_generation" else value for key, value in error.items() if key != "input"}
    return re.search(pattern, str(own)[:10_000], re.IGNORECASE) is not None


def _is_bare_not_found(error: Json, response: Response, model: Model) -> bool:
    """A web framework's own 404, which knows of no model."""
    if response.text.startswith("<") or not response.text:
        return True
    return _says(error, "not.?found|404") and not _says(error, rf"{_NO_SUCH_MODEL}|\b{re.escape(model.model_id)}\b")


def _status_of(error: Json, response: Response) -> int:
    """For an error inside a 200, the status that it should have had, if it says."""
    if response.status >= 300:
        return response.status
    for key in ("code", "status", "status_code"):
        if re.fullmatch("[45][0-9][0-9]", code := str(error.get(key))):
            return int(code)
    return next((status for words, status in _STATUSES_IN_WORDS.items() if _says(error, words)), response.status)


def _words(error: Json) -> str:
    """OpenRouter's own message is only "Provider returned error"."""
    said = [error.get("message", error.get("detail", error)), part_of(error, "metadata").get("raw")]
    return ": ".join(words if isinstance(words, str) else json.dumps(words) for words in said if words)


def _retry_after(error: Json, response: Response) -> float | None:
    in_body = re.search(r"retryDelay\W+([0-9.]+)s", str(error))  # Gemini's
    header = response.headers.get("retry-after")
    for value, seconds in ((response.headers.get("retry-after-ms"), 0.001), (header, 1), (in_body and in_body[1], 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value or ""):
            return float(value or 0) * seconds
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(header or "").timestamp() - time.time())
    return None


def _how_addresses_end(model: Model) -> str:
    ending = "leaves out" if model.provider == "anthropic" else "ends in"
    return f"check the address, which for {model.provider}: seats usually {ending} /v1"


def _refusal_of_key(model: Model) -> str:
    variable = model.key_variable()
    if model.key():
        return f"the key in {variable} was refused"
    return (
        f"its server wants a key: set {variable or 'the option api_key_env to the name of a variable that holds one'}"
    )
