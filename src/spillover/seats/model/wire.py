"""Sending a request to a model's server, and taking in whatever comes back."""

import json
import os
import re
import socket
import ssl
from collections import defaultdict
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any

import httpx2

from spillover.errors import SeatError
from spillover.match import Json

CONNECT_SECONDS = 10
TIMEOUT = httpx2.Timeout(None, connect=CONNECT_SECONDS)  # the seat times the whole request
LARGEST_BODY = 64 * 2**20

# Routers drop a connection that is silent while a model thinks. macOS has its own name for the idle time.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}
_HEARTBEATS = re.compile(r"\s*(?::.*\n\s*)*")  # blank lines and comments, which some servers send for the same reason


class TooLargeError(Exception):
    """A body that no model's answer could fill."""


class BrokenOffError(Exception):
    """A body that stopped short, after its server had accepted the request."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    text: str
    body: Json
    """Empty unless the text is a JSON object."""


class HttpClients:
    """One for each request in flight, since a client goes through all its connections several times for each."""

    def __init__(self) -> None:
        open_client()  # so that a bad proxy or certificate is refused before play
        self._idle: defaultdict[bytes, list[httpx2.AsyncClient]] = defaultdict(list)

    async def send(self, request: httpx2.Request) -> Response:
        idle = self._idle[request.url.netloc]
        http = idle.pop() if idle else open_client()
        try:
            return await send(http, request)
        finally:
            idle.append(http)

    async def aclose(self) -> None:
        for http in chain(*self._idle.values()):
            await http.aclose()


def open_client() -> httpx2.AsyncClient:
    file = os.environ.get("SSL_CERT_FILE")
    try:
        return httpx2.AsyncClient(verify=_certificates(file, os.environ.get("SSL_CERT_DIR")))
    except OSError as error:
        raise SeatError(f"no certificates can be read from SSL_CERT_FILE, {file} ({error.strerror})") from None
    except (ValueError, httpx2.InvalidURL):  # not repeated, since a proxy's address can hold a password
        raise SeatError(
            "a proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is no http://, https://, socks5:// or socks5h:// "
            "address, or NO_PROXY is malformed"
        ) from None


@cache
def _certificates(*places: str | None) -> ssl.SSLContext:
    """Loading them takes longer than a short game, so it is done once for the `places` that the environment names."""
    return httpx2.create_ssl_context()


async def send(http: httpx2.AsyncClient, request: httpx2.Request) -> Response:
    request.extensions["trace"] = partial(_on_progress, request)
    content = bytearray()
    async with aclosing(await http.send(request, stream=True)) as response:
        try:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > LARGEST_BODY:
                    raise TooLargeError(f"its server's answer is larger than {LARGEST_BODY // 2**20} MiB")
        except httpx2.RequestError as error:
            if response.is_success:
                raise BrokenOffError(str(error) or type(error).__name__) from error
            raise
    text = _HEARTBEATS.sub("", content.decode("utf-8-sig", errors="replace"), count=1)
    return Response(response.status_code, response.headers, text, _object_in(text))


def proxy_of(request: httpx2.Request) -> str | None:
    """Where the connection for a request was opened, if that was not at its own address."""
    host, port = request.extensions.get("dialled", (request.url.host, request.url.port))
    return None if host == request.url.host and request.url.port in (port, None) else f"{host}:{port}"


async def _on_progress(request: httpx2.Request, event: str, facts: dict[str, Any]) -> None:
    # A transport takes socket options too, but a client that is given one ignores the environment's proxies.
    if event.endswith("connect_tcp.started"):
        request.extensions["dialled"] = facts["host"], facts["port"]
    elif event.endswith("connect_tcp.complete"):
        connection = facts["return_value"].get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name, value in _KEEP_ALIVE.items():
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _object_in(text: str) -> Json:
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return {}
    match value:
        case dict(body) | [dict(body)]:  # Gemini puts an error in a list
            return body
    return {}


def part_of(value: object, *path: str) -> Json:
    """The object that lies along a path of keys, or an empty one: servers leave out, or nullify, anything."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
