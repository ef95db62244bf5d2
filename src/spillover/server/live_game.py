"""One live episode from lobby to end, and who is told what as it goes."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from spillover.dialect import dialect_of
from spillover.game import Clocks
from spillover.match import AnyMatch, Decision, Player, Stop
from spillover.referee.turns import Referee, Watcher
from spillover.server.remote_seat import RemoteSeat

Phase = Literal["lobby", "deciding", "pause", "over"]
HEARTBEATS_A_SECOND = 24


class LiveGame(Watcher):
    def __init__(self, seat_referee: Callable[..., Referee], clocks: Clocks, commentary: Watcher) -> None:
        """`seat_referee` is the referee's constructor, with all but the options of a live game."""
        self.referee = seat_referee(clocks=clocks, live=True, watcher=self)
        self.game, self.dialect, self.clocks = self.referee.game, dialect_of(self.referee.game), clocks
        self.remotes = {seat.number: seat for seat in self.referee.seats if isinstance(seat, RemoteSeat)}
        self.id = secrets.token_hex(8)
        """Tells a page that its link now leads to another game."""

        self.phase: Phase = "lobby"
        self.decisions: dict[int, Decision] = {}
        """Those made so far in the open turn, by seat."""

        self.on_change: Callable[[], None] = lambda: None
        self._commentary = commentary
        self._opened = time.monotonic()
        self._deadline = self._opened + clocks.lobby
        self._all_have_come = asyncio.Event()
        for seat in self.remotes.values():
            seat.on_change = self._seat_changed

    @property
    def match(self) -> AnyMatch:
        return self.referee.match

    @property
    def seconds_left(self) -> float | None:
        """Of the lobby or of the open turn; None where no clock is running."""
        is_running = self.phase in ("lobby", "deciding") and math.isfinite(self._deadline)
        return max(0, round(self._deadline - time.monotonic(), 1)) if is_running else None

    def is_connected(self, seat: int) -> bool:
        return seat not in self.remotes or self.remotes[seat].line is not None

    def is_deciding(self, seat: int) -> bool:
        return self.phase == "deciding" and seat not in self.decisions

    async def play(self) -> None:
        await self._hold_lobby()
        if "forfeit" in self.game.stop_endings and not any(map(self.is_connected, range(self.game.seats))):
            self.referee.match = replace(self.match, stop=Stop("forfeit"))
            return
        self._note_players()
        for number, seat in self.remotes.items():
            seat.tell(partial(self.dialect.on_start, self.match, number))
        await self.referee.run(self._opened)

    def end(self, cause: str) -> None:
        """Settle the record and tell the players. `cause` stops an episode that is still running."""
        self.referee.stop(cause)
        self._note_players()
        self._enter("over")
        for seat in self.remotes.values():
            self.bid_farewell(seat)

    def bid_farewell(self, seat: RemoteSeat) -> None:
        seat.tell(partial(self.dialect.on_end, self.match, seat.number))

    async def send_heartbeats(self) -> None:
        while beat := self.dialect.heartbeat(self.match):
            for seat in self.remotes.values() if self.phase in ("lobby", "over") else ():
                seat.tell(lambda: [beat])
            await asyncio.sleep(1 / HEARTBEATS_A_SECOND)

    def turn_opened(self, match: AnyMatch) -> None:
        self._deadline = time.monotonic() + self.clocks.decision
        self._enter("deciding")
        self._commentary.turn_opened(match)

    def decided(self, seat: int, decision: Decision) -> None:
        self.decisions[seat] = decision
        self.on_change()

    def turn_played(self, match: AnyMatch) -> None:
        self._note_players()
        for number, seat in self.remotes.items():
            seat.tell(partial(self.dialect.on_turn_played, match, number, seat.answered_turn == len(match.turns)))
        self._enter("pause")
        self._commentary.turn_played(self.match)

    def notice(self, text: str) -> None:
        self._commentary.notice(text)

    async def _hold_lobby(self) -> None:
        self._seat_changed()
        with suppress(TimeoutError):
            async with asyncio.timeout(self.seconds_left):
                await self._all_have_come.wait()

    def _seat_changed(self) -> None:
        if all(map(self.is_connected, self.remotes)):
            self._all_have_come.set()
        self.on_change()

    def _enter(self, phase: Phase) -> None:
        self.phase, self.decisions = phase, {}
        self.on_change()

    def _note_players(self) -> None:
        """Only between turns: the referee builds the next match from the one with which a turn opened."""
        players = list(self.match.players)
        for number, seat in self.remotes.items():
            has_left = not seat.line and seat.answered_turn < len(self.match.turns)
            name = seat.name if seat.is_registered else players[number].name
            players[number] = Player(name, seat.kind, absent=has_left or not seat.has_come)
        self.referee.match = replace(self.match, players=tuple(players))
