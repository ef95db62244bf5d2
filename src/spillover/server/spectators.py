"""Snapshots of a table, for spectators and for people in its seats. Each holds only what its reader may know."""

import asyncio
import gzip
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from spillover import replay
from spillover.dialect import compact
from spillover.errors import SpilloverError
from spillover.match import AnyMatch, Json
from spillover.server.connection import Connection
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import RemoteSeat


class Spectators:
    def __init__(self, table: LiveGame, replay_page: Callable[[AnyMatch], str]) -> None:
        self.spectators: dict[Connection, bool] = {}
        """Whether each has the spectator token."""

        self.was_watched = asyncio.Event()
        """A spectator has come and gone."""

        self._table, self._replay_page = table, replay_page
        self._shared: dict[bool, str] = {}
        self._refresh_is_due = False
        self._packed: tuple[AnyMatch, str] | None = None
        self._page_frame: asyncio.Task[str] | None = None
        self._deliveries: set[asyncio.Task[None]] = set()
        self._pages_served: set[Connection] = set()
        table.on_change = self.refresh

    @property
    def lines(self) -> Iterator[Connection]:
        yield from self.spectators
        yield from (seat.line for seat in self._table.remotes.values() if seat.line)

    def admit(self, line: Connection, sees_all: bool) -> None:
        self.spectators[line] = sees_all
        self._shared.clear()  # its countdown has aged
        line.show(partial(self._for_spectator, sees_all))

    def dismiss(self, line: Connection) -> None:
        del self.spectators[line]
        self.was_watched.set()

    def refresh(self) -> None:
        """Something changed. All the changes of one pass of the event loop cost one walk over the audience."""
        self._shared.clear()
        if not self._refresh_is_due:
            self._refresh_is_due = True
            asyncio.get_running_loop().call_soon(self._show_all)

    async def finish_deliveries(self) -> None:
        self._show_all()
        await asyncio.gather(*self._deliveries)

    def _show_all(self) -> None:
        self._refresh_is_due = False
        snapshots = {sees_all: partial(self._for_spectator, sees_all) for sees_all in (False, True)}
        for line, sees_all in self.spectators.items():
            line.show(snapshots[sees_all])
        for seat in self._table.remotes.values():
            if seat.line and seat.line.is_page:
                seat.line.show(partial(self._for_person, seat))
        if self._table.phase == "over":
            pages = {line for line in self.lines if line.is_page}
            self._deliveries |= {asyncio.create_task(self._deliver_replay(line)) for line in pages - self._pages_served}
            self._pages_served = pages

    async def _deliver_replay(self, line: Connection) -> None:
        """A page is handed the whole viewer, so that it can show the replay after the server has gone."""
        self._page_frame = self._page_frame or asyncio.create_task(asyncio.to_thread(self._replay_frame))
        line.send_encoded(await self._page_frame)

    def _replay_frame(self) -> str:
        try:
            page = self._replay_page(self._table.match)
        except SpilloverError as error:  # the record is written by now, and must not be taken for lost
            self._table.notice(f"The pages get no viewer. {error}")
            page = None
        return compact({"type": "replay", "page": page})

    def _for_spectator(self, sees_all: bool) -> str:
        if sees_all not in self._shared:
            view = self._table.dialect.public_view(self._table.match)
            self._shared[sees_all] = compact(self._snapshot(sees_all) | {"view": view})
        return self._shared[sees_all]

    def _for_person(self, seat: RemoteSeat) -> str:
        game, match = self._table.game, self._table.match
        view, last = game.view(match, seat.number), match.decisions_of(seat.number)[-1:]
        you: Json = {
            "alias": game.aliases(match)[seat.number],
            "deciding": seat.number in self._table.deciding,
            "problem": seat.problem,
            "missedLastTurn": any(decision.source == "fallback" for decision in last),
            "schema": game.briefing.reply_schema(view),
            "description": game.briefing.describe(view),
        }
        return compact(self._snapshot(sees_all=False) | {"view": view, "you": you})

    def _snapshot(self, sees_all: bool) -> Json:
        table, match = self._table, self._table.match
        is_over = table.phase == "over"
        seats: list[dict[str, Any]] = [
            {"alias": alias, "connected": table.is_connected(seat), "deciding": seat in table.deciding}
            for seat, alias in enumerate(table.game.aliases(match))
        ]
        snapshot: Json = {
            "type": "table",
            "game": table.game.name,
            "phase": table.phase,
            "turn": len(match.turns) + (table.phase == "deciding"),
            "secondsLeft": table.seconds_left,
            "headline": table.game.headline(match),
        }
        if not (sees_all or is_over):
            return snapshot | {"seats": sorted(seats, key=lambda seat: seat["alias"])}  # who sits where can be hidden
        snapshot["seats"] = [seat | _particulars(match, number) for number, seat in enumerate(seats)]
        snapshot["replay"] = self._replay(match)
        return snapshot | ({"results": table.game.results(match)} if is_over else {})

    def _replay(self, match: AnyMatch) -> str:
        if not self._packed or self._packed[0] is not match:
            data = gzip.compress(replay.encode(self._table.game, match, {}), compresslevel=1)
            self._packed = match, b64encode(data).decode()
        return self._packed[1]


def _particulars(match: AnyMatch, seat: int) -> Json:
    decisions = match.decisions_of(seat)
    return {
        "name": match.players[seat].name,
        "score": match.scores[seat],
        "fallbacks": sum(decision.source == "fallback" for decision in decisions),
        "say": decisions[-1].say if decisions else "",
    }
