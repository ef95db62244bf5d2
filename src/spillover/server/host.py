"""Hosting one game: its seats, spectators and links, from the lobby until everyone has been sent away."""

import asyncio
import math
import socket
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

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
from spillover.server.limits import Closing
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import RemoteSeat
from spillover.server.routes import Routes, Tokens
from spillover.server.site import Site
from spillover.server.spectators import Spectators

OPEN = "open"
ABANDONED = "abandoned"
"""The cause of a halt that makes way for another game."""

SECONDS_TO_HANG_UP = 2


@dataclass(kw_only=True)
class Host:
    """Making one loads the seats and compiles the rules. That can be slow, and needs no event loop."""

    game: Game
    match: AnyMatch
    choices: Sequence[SeatChoice]
    clocks: Clocks
    commentary: Watcher

    ready: Callable[[Tokens], None]
    """Called as the lobby opens."""

    finished: Callable[[Referee], None]
    """Called on another thread, however the episode ended."""

    wait: float = DEFAULT_WAIT
    account: Account = field(default_factory=Account)
    files: RecordFiles | None = None

    earlier_tokens: Tokens | None = None
    """Those of links that are to open this game too."""

    linger: float = 0
    """The seconds for which `serve` stays up after `finished`."""

    wait_for_spectator: float = 0
    """The most seconds for which it stays up after `finished`, until a spectator has come and gone."""

    def __post_init__(self) -> None:
        self._connections = Connections(self.account, seats=self.game.seats)
        seats = [*map(self._remote_if_open, range(self.game.seats))]
        referee = partial(Referee, self.game, self.match, seats, self._connections, wait=self.wait, files=self.files)
        self.table = LiveGame(referee, self.clocks, self.commentary)
        self.tokens = self.earlier_tokens or _tokens_for(self.match.config, self.table.remotes, self.game.seats)
        self._audience = Spectators(self.table, partial(pages.replay_page, self.game))
        self.routes = Routes(self.table, self._audience, self.tokens)
        self._stop, self._cause = asyncio.Event(), ""

    async def serve(self, listener: socket.socket) -> None:
        """Run the game on a server of its own."""
        async with Site(self.routes.all()).serving(listener, self.halt):
            await self.run(self._linger)

    async def run(self, stay: Callable[[], Coroutine[None, None, None]]) -> None:
        """Play, write the record, and keep the pages served until `stay` returns or a halt comes."""
        async with self._connections:
            heartbeats = asyncio.create_task(self.table.send_heartbeats())
            try:
                self.ready(self.tokens)
                await self._play()
                await self._unless_halted(stay())
                if self._cause != ABANDONED:
                    await self._audience.finish_deliveries()
            finally:
                heartbeats.cancel()
                await self._hang_up()

    def halt(self, cause: str) -> None:
        """End the game now, with what has been played."""
        self._cause = self._cause or cause
        self._stop.set()

    def _remote_if_open(self, number: int) -> SeatChoice | Seat:
        if self.choices[number] not in (OPEN, HUMAN):
            return self.choices[number]
        alone = sum(choice in (OPEN, HUMAN) for choice in self.choices) == 1
        name = self.match.config.players[number]
        return RemoteSeat(dialect_of(self.game), number, name, self.clocks.decision, plays_alone=alone)

    async def _play(self) -> None:
        try:
            await self._unless_halted(self.table.play())
        except CostLimitError:
            self._cause = "cost limit"
            raise
        finally:
            self.table.end(self._cause or "fault")
            await asyncio.to_thread(self.finished, self.table.referee)

    async def _linger(self) -> None:
        await asyncio.sleep(self.linger)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._audience.was_watched.wait(), self.wait_for_spectator - self.linger)

    async def _unless_halted(self, job: Coroutine[None, None, None]) -> None:
        task, halted = asyncio.create_task(job), asyncio.create_task(self._stop.wait())
        await asyncio.wait([task, halted], return_when=asyncio.FIRST_COMPLETED)
        halted.cancel()
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    async def _hang_up(self) -> None:
        for line in self._audience.lines:
            line.close(Closing.NEXT_GAME if line.is_page and self._cause == ABANDONED else Closing.GAME_OVER)
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS_TO_HANG_UP):
                while any(self._audience.lines):
                    await asyncio.sleep(0.02)
        for line in self._audience.lines:
            line.abandon()


def _tokens_for(config: BaseConfig, open_seats: Iterable[int], seats: int) -> Tokens:
    if not config.tokens:
        return Tokens.drawn(open_seats)
    if len(config.tokens) != seats or not all(config.tokens):
        raise InputError(f"The config key 'tokens' must hold {seats} strings, none of them empty.")
    return Tokens({seat: config.tokens[seat] for seat in open_seats})


def with_decision_time(clocks: Clocks, seconds: float) -> Clocks:
    """The clocks with that long for a decision. The lobby and the episode grow in proportion, and never shrink."""
    if math.isinf(seconds):
        return replace(clocks, decision=seconds, last_turn_start=seconds, lobby=seconds, shortest_turn=0)
    stretch = max(1, seconds / clocks.decision)
    return replace(
        clocks, decision=seconds, last_turn_start=clocks.last_turn_start * stretch, lobby=clocks.lobby * stretch
    )
