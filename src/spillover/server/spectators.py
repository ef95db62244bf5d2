"""Keeping spectators, and people in seats, up to date with a table."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from weakref import WeakKeyDictionary

from spillover.dialect import compact
from spillover.errors import SpilloverError
from spillover.match import AnyMatch
from spillover.server.connection import Connection
from spillover.server.limits import LOG_TURNS_AT_ONCE
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import is_from_page
from spillover.server.snapshots import Reader, Snapshots


class Spectators:
    def __init__(self, table: LiveGame, replay_page: Callable[[AnyMatch], str]) -> None:
        self.spectators: dict[Connection, Reader] = {}
        self.was_watched = asyncio.Event()
        """A spectator has come and gone."""

        self._table, self._replay_page = table, replay_page
        self._snapshots = Snapshots(table)
        self._shared: dict[tuple[Reader, range | None], str] = {}
        self._turns_logged = WeakKeyDictionary[Connection, int]()
        self._refresh_is_due = False
        self._page_frame: asyncio.Task[str] | None = None
        self._deliveries: set[asyncio.Task[None]] = set()
        self._pages_served: set[Connection] = set()
        table.on_change = self.refresh

    @property
    def lines(self) -> Iterator[Connection]:
        yield from self.spectators
        yield from (seat.line for seat in self._table.remotes.values() if seat.line)

    def admit(self, line: Connection, sees_all: bool) -> None:
        self.spectators[line] = Reader(sees_all=sees_all)
        self._greet(line)

    def hear(self, line: Connection, frame: str | bytes) -> None:
        if not line.is_page and is_from_page(frame):
            line.is_page = True
            self._greet(line)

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

    def _greet(self, line: Connection) -> None:
        self._shared.clear()  # its countdown has aged
        self._show(line, self.spectators[line])
        self._deliver_replays()

    def _show_all(self) -> None:
        self._refresh_is_due = False
        for line, reader in self.spectators.items():
            self._show(line, reader)
        for seat in self._table.remotes.values():
            if seat.line and seat.line.is_page:
                self._show(seat.line, Reader(seat))
        self._deliver_replays()

    def _show(self, line: Connection, reader: Reader) -> None:
        line.show(partial(self._next_snapshot, line, reader))

    def _deliver_replays(self) -> None:
        if self._table.phase == "over":
            pages = {line for line in self.lines if line.is_page}
            for line in pages - self._pages_served:
                self._deliveries.add(delivery := asyncio.create_task(self._deliver_replay(line)))
                delivery.add_done_callback(self._deliveries.discard)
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

    def _next_snapshot(self, line: Connection, reader: Reader) -> str:
        if not line.is_page:
            return self._encoded(reader, None)
        logged, played = self._turns_logged.get(line, 0), len(self._table.match.turns)
        self._turns_logged[line] = last = min(played, logged + LOG_TURNS_AT_ONCE)
        if last < played:
            self._show(line, reader)
        return self._encoded(reader, range(logged + 1, last + 1))

    def _encoded(self, reader: Reader, log: range | None) -> str:
        """Once for all the readers who are to get the same."""
        if (reader, log) not in self._shared:
            snapshot = self._snapshots.for_program(reader) if log is None else self._snapshots.for_page(reader, log)
            self._shared[reader, log] = compact(snapshot)
        return self._shared[reader, log]
