"""Running a table behind a port, until its game is over or the process is told to stop."""

import asyncio
import errno
import logging
import math
import secrets
import signal
import socket
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from types import FrameType

import uvicorn

from spillover.config import BaseConfig
from spillover.dialect import dialect_of
from spillover.errors import CostLimitError, InputError
from spillover.game import Clocks, Game
from spillover.match import AnyMatch
from spillover.referee.files import RecordFiles
from spillover.referee.turns import Referee, Watcher
from spillover.seats.base import Seat
from spillover.seats.model.account import Account
from spillover.seats.model.connections import Connections
from spillover.seats.spec import DEFAULT_WAIT, HUMAN, SeatChoice
from spillover.server import pages
from spillover.server.limits import LARGEST_FRAME, MOST_CONNECTIONS, Closing
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import RemoteSeat
from spillover.server.routes import Routes, Tokens
from spillover.server.spectators import Spectators

OPEN = "open"
SECONDS_TO_HANG_UP = 2


@dataclass(kw_only=True)
class Host:
    game: Game
    match: AnyMatch
    choices: Sequence[SeatChoice]
    clocks: Clocks
    commentary: Watcher

    ready: Callable[[Tokens], None]
    """Called once the seats are made and the rules compiled."""

    finished: Callable[[Referee], None]
    """Called on another thread, however the episode ended."""

    wait: float = DEFAULT_WAIT
    max_cost: float | None = None
    files: RecordFiles | None = None

    linger: float = 0
    """The seconds to stay up after `finished`."""

    wait_for_spectator: float = 0
    """The most seconds to stay up after `finished`, until a spectator has come and gone."""

    _stop: asyncio.Event = field(default_factory=asyncio.Event, init=False)
    _cause: str = field(default="", init=False)

    async def serve(self, listener: socket.socket) -> None:
        async with Connections(Account(self.max_cost), seats=self.game.seats) as connections:
            seats = [*map(self._remote_if_open, range(self.game.seats))]
            referee = partial(Referee, self.game, self.match, seats, connections, wait=self.wait, files=self.files)
            table = LiveGame(referee, self.clocks, self.commentary)
            audience = Spectators(table, partial(pages.replay_page, self.game))
            tokens = _tokens_for(self.match.config, table.remotes, self.game.seats)
            server = _Server(Routes(table, audience, tokens), self.halt)
            serving = asyncio.create_task(server.serve([listener]))
            heartbeats = asyncio.create_task(table.send_heartbeats())
            await asyncio.sleep(0)  # lets the server take over the signals
            try:
                self.ready(tokens)
                await self._play(table)
                await self._stay(audience)
            finally:
                heartbeats.cancel()
                await _hang_up(audience)
                server.should_exit = True
                await serving

    def _remote_if_open(self, number: int) -> SeatChoice | Seat:
        if self.choices[number] not in (OPEN, HUMAN):
            return self.choices[number]
        alone = sum(choice in (OPEN, HUMAN) for choice in self.choices) == 1
        name = self.match.config.players[number]
        return RemoteSeat(dialect_of(self.game), number, name, self.clocks.decision, plays_alone=alone)

    def halt(self, cause: str) -> None:
        """End the game now, with what has been played."""
        self._cause = self._cause or cause
        self._stop.set()

    async def _play(self, table: LiveGame) -> None:
        try:
            await self._unless_halted(asyncio.create_task(table.play()))
        except CostLimitError:
            self._cause = "cost limit"
            raise
        finally:
            table.end(self._cause or "fault")
            await asyncio.to_thread(self.finished, table.referee)

    async def _stay(self, audience: Spectators) -> None:
        async def stay() -> None:
            await asyncio.sleep(self.linger)
            with suppress(TimeoutError):
                await asyncio.wait_for(audience.was_watched.wait(), self.wait_for_spectator - self.linger)

        await self._unless_halted(asyncio.create_task(stay()))
        await audience.finish_deliveries()

    async def _unless_halted(self, task: asyncio.Task[None]) -> None:
        halted = asyncio.create_task(self._stop.wait())
        await asyncio.wait([task, halted], return_when=asyncio.FIRST_COMPLETED)
        halted.cancel()
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


class _Server(uvicorn.Server):
    """It logs no request, because an address holds a token. A signal ends the game, which then ends the server."""

    def __init__(self, routes: Routes, halt: Callable[[str], None]) -> None:
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        logging.getLogger("uvicorn.error").addFilter(_is_our_own_fault)
        config = uvicorn.Config(
            routes.app(),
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


async def _hang_up(audience: Spectators) -> None:
    for line in audience.lines:
        line.close(Closing.GAME_OVER)
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_TO_HANG_UP):
            while any(audience.lines):
                await asyncio.sleep(0.02)
    for line in audience.lines:
        line.abandon()


def _tokens_for(config: BaseConfig, open_seats: Iterable[int], seats: int) -> Tokens:
    if config.tokens and (len(config.tokens) != seats or not all(config.tokens)):
        raise InputError(f"The config key 'tokens' must hold {seats} strings, none of them empty.")
    tokens = config.tokens or [secrets.token_urlsafe(16) for _ in range(seats)]
    return Tokens({seat: tokens[seat] for seat in open_seats}, secrets.token_urlsafe(16))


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


def with_decision_time(clocks: Clocks, seconds: float) -> Clocks:
    """The clocks with that long for a decision. The lobby and the episode grow in proportion, and never shrink."""
    if math.isinf(seconds):
        return replace(clocks, decision=seconds, last_turn_start=seconds, lobby=seconds, shortest_turn=0)
    stretch = max(1, seconds / clocks.decision)
    return replace(
        clocks, decision=seconds, last_turn_start=clocks.last_turn_start * stretch, lobby=clocks.lobby * stretch
    )
