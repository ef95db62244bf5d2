"""Telling a fault that may pass from one that will not."""

import json
import re
from dataclasses import dataclass

from pydantic_ai import exceptions as library

from spillover.seats.model.options import Model

_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)
_PASSING_STATUSES = (408, 409, 425, 429)


@dataclass(frozen=True)
class Fault:
    cause: str
    detail: str
    may_pass: bool = False
    rate_limited: bool = False
    retry_after: float | None = None


def classify(error: Exception, model: Model) -> Fault:
    status, detail = getattr(error, "status_code", None), _detail(error)
    headers = getattr(error, "headers", None) or {}
    kind = getattr(error, "provider_error_type", None)
    if isinstance(error, library.ModelQuotaExceededError) or "spend_limit" in headers.values():
        return Fault("its quota is exhausted", detail)
    if isinstance(error, library.ModelRateLimitError):
        return Fault("it is rate limited", detail, may_pass=True, rate_limited=True, retry_after=error.retry_after)
    if isinstance(error, library.ModelAuthenticationError) or kind == "authentication_error":
        return Fault(_refusal(model), detail)
    if isinstance(error, library.ModelNotFoundError):
        return Fault(f"the model '{model.model_id}' is unknown at {model.address()}", detail)
    if isinstance(error, library.ModelContextWindowExceededError) or (status and _OVERFLOW.search(detail)):
        return Fault("its context overflowed: raise the server's context size, or lower the option max_tokens", detail)
    if isinstance(error, library.ModelRequestRejectedError | library.UserError) or (
        status and status < 500 and status not in _PASSING_STATUSES
    ):
        return Fault("its request was refused", detail)
    if isinstance(error, TimeoutError):
        return Fault(f"{model.address()} timed out, silent", "", may_pass=True)
    if isinstance(error, library.ModelConnectionError):
        return Fault(f"{model.address()} is unreachable", detail, may_pass=True)
    cause = "its server failed" if status else f"{model.address()} sent something that is not a model's answer"
    return Fault(cause, detail, may_pass=True, retry_after=getattr(error, "retry_after", None))


def _refusal(model: Model) -> str:
    variable = model.key_variable()
    if model.key():
        return f"the key in {variable} was refused"
    return (
        f"its server wants a key: set {variable or 'the option api_key_env to the name of a variable that holds one'}"
    )


def _detail(error: Exception) -> str:
    match getattr(error, "body", None):
        case {"error": {"message": str(message)}} | {"message": str(message)} | {"error": str(message)} | str(message):
            said = message
        case None:
            said = str(error)
        case body:
            said = json.dumps(body, default=str)
    status = getattr(error, "status_code", None)
    return f"HTTP {status}: {said}" if status else said
