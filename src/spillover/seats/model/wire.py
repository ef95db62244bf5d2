"""The HTTP client under the providers' libraries. It sees what they hide: the request as sent, and errors in a 200."""

import json
import re
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import httpx2

from spillover.match import Json

CONNECT_SECONDS = 10
TIMEOUT = httpx2.Timeout(None, connect=CONNECT_SECONDS)  # the seat times the whole request


@dataclass
class Exchange:
    settings: Json | None = None
    """The request's body, less the messages."""

    usage: Json = field(default_factory=dict)
    """As the server reported it."""


current_exchange: ContextVar[Exchange] = ContextVar("current_exchange")


class WatchfulClient(httpx2.AsyncClient):
    def __init__(self) -> None:
        super().__init__(timeout=TIMEOUT, limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None))

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        exchange, sent = current_exchange.get(), json.loads(request.content)
        exchange.settings = {key: value for key, value in sent.items() if key not in ("messages", "system")}
        response = await super().send(request, **options)
        try:
            body = json.loads(await response.aread())
        except (ValueError, RecursionError):
            return response
        if not response.is_success or not isinstance(body, dict):
            return response
        if status := _status_of_hidden_error(body):
            response.status_code = status
        elif isinstance(body.get("usage"), dict):
            exchange.usage = body["usage"]
        elif body.get("type") == "message":  # the library cannot read one that has no usage
            no_usage = {"usage": {"input_tokens": 0, "output_tokens": 0}}
            return httpx2.Response(response.status_code, json=body | no_usage, request=request)
        return response


def _status_of_hidden_error(body: Json) -> int | None:
    """The status that an error inside a 200 should have had, so that it is classed like any other."""
    match body:
        case {"error": error} if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"choices": [{"finish_reason": "error"}, *_]}:
            error = None
        case _:
            return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if re.fullmatch("[45][0-9][0-9]", code) else HTTPStatus.BAD_GATEWAY
