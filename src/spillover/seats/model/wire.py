"""The HTTP client under the providers' libraries. It sees what they hide: the request as sent, and errors in a 200."""

import json
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus

import httpx2

from spillover.match import Json

CONNECT_SECONDS = 10
TIMEOUT = httpx2.Timeout(None, connect=CONNECT_SECONDS)  # the seat times the whole request


@dataclass
class Exchange:
    settings: Json | None = None
    """The request's body, less the messages."""

    answer: Json = field(default_factory=dict)


current_exchange: ContextVar[Exchange] = ContextVar("current_exchange")


def http_client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        timeout=TIMEOUT,
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        event_hooks={"request": [_note_settings], "response": [_expose_hidden_error]},
    )


async def _note_settings(request: httpx2.Request) -> None:
    body = json.loads(request.content)
    current_exchange.get().settings = {key: value for key, value in body.items() if key not in ("messages", "system")}


async def _expose_hidden_error(response: httpx2.Response) -> None:
    """Give an error that came inside a 200 the status that it should have had, so that it is classed like any other."""
    await response.aread()
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return
    if not response.is_success or not isinstance(body, dict):
        return
    current_exchange.get().answer = body
    match body:
        case {"error": error} if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"choices": [{"finish_reason": "error"}, *_]}:
            error = None
        case _:
            return
    code = str(error.get("code")) if isinstance(error, dict) else ""
    response.status_code = (
        int(code) if code.isdecimal() and "400" <= code < "600" and len(code) == 3 else HTTPStatus.BAD_GATEWAY
    )
