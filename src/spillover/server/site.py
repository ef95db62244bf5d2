"""The port: a web server whose addresses can be changed while it runs, and which passes signals on."""

import asyncio
import errno
import logging
import signal
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.routing import BaseRoute
from starlette.types import Receive, Scope, Send

from spillover.errors import InputError
from spillover.server import notices
from spillover.server.limits import LARGEST_FRAME, MOST_CONNECTIONS


class Site:
    def __init__(self, routes: Sequence[BaseRoute]) -> None:
        self.show(routes)

    def show(self, routes: Sequence[BaseRoute]) -> None:
        """Sockets that are open stay with the routes that took them."""
        self._app = Starlette(routes=routes, exception_handlers={404: lambda request, error: notices.not_found()})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    @asynccontextmanager
    async def serving(self, listener: socket.socket, halt: Callable[[str], None]) -> AsyncIterator[None]:
        """A signal only calls `halt`, with its cause. The server ends with the block."""
        server = _Server(self, halt)
        serving = asyncio.create_task(server.serve([listener]))
        await asyncio.sleep(0)  # lets the server take over the signals
        try:
            yield
        finally:
            server.should_exit = True
            await serving


class _Server(uvicorn.Server):
    """It logs no request, because an address holds a token."""

    def __init__(self, site: Site, halt: Callable[[str], None]) -> None:
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        logging.getLogger("uvicorn.error").addFilter(_is_our_own_fault)
        config = uvicorn.Config(
            site,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="websockets-sansio",
            ws_max_size=LARGEST_FRAME,
            ws_per_message_deflate=False,  # it would compress each snapshot anew for each spectator
            ws_ping_interval=None,  # a player that is busy with its model answers none
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._loop, self._halt = asyncio.get_running_loop(), halt

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._loop.call_soon_threadsafe(self._halt, "interrupted" if sig == signal.SIGINT else "terminated")


def _is_our_own_fault(record: logging.LogRecord) -> bool:
    """A peer's bad frames, and a peer that would not hang up, are no news to whoever runs the game."""
    return str(record.msg).startswith("Exception in ASGI application")


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use on {host}. Choose another, or 0 for any free one.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Accepted sockets inherit this. Without it, a small frame that follows another can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
