"""One game after another behind the same links. Only the last is kept."""

import asyncio
import socket
import time
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from spillover.errors import SpilloverError
from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.reply_values import whole_number_in
from spillover.server import notices, pages
from spillover.server.host import ABANDONED, Host
from spillover.server.limits import Closing
from spillover.server.routes import Tokens
from spillover.server.site import Site
from spillover.server.solo import feedback
from spillover.server.solo.menu import Menu, Start
from spillover.util.threads import in_daemon_thread
from spillover.util.validation import whole_number

OWN_SEAT = 0
"""Its link alone can start games."""

GAMES_A_MINUTE = 30
STOPPING = "The server is stopping."
SUPERSEDED = "Another game has begun since this one. Reload the page."

HostFor = Callable[[Start, Path | None, Tokens | None], Host]
"""`host_for(start, source, tokens)`, where `source` is the replay that is played on."""

Report = Callable[[Game, AnyMatch, int], Coroutine[None, None, Json]]


class _RefusalError(SpilloverError):
    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status


@dataclass
class _Round:
    host: Host
    is_written: asyncio.Event = field(default_factory=asyncio.Event)
    reports: dict[Report, asyncio.Task[Json]] = field(default_factory=dict)


class SoloServer:
    def __init__(self, menu: Menu, host_for: HostFor, source: Path | None = None) -> None:
        """It begins with the game that the command named, or else with the menu."""
        self._menu, self._host_for = menu, host_for
        self._round = self._prepare(menu.named, source, None) if menu.named else None
        self._tokens = self._round.host.tokens if self._round else Tokens.drawn([OWN_SEAT])
        self._site = Site(self._routes())
        self._to_play: asyncio.Queue[_Round | None] = asyncio.Queue()
        self._starting: asyncio.Task[Json] | None = None
        self._started_at: deque[float] = deque(maxlen=GAMES_A_MINUTE)
        self._is_halted = False
        if self._round:
            self._to_play.put_nowait(self._round)

    async def serve(self, listener: socket.socket, ready: Callable[[Tokens], None]) -> None:
        async with self._site.serving(listener, self.halt):
            try:
                ready(self._tokens)
                while current := await self._to_play.get():
                    await current.host.run(partial(_stay, current))
            finally:
                self.halt("fault")

    def halt(self, cause: str) -> None:
        """End the game, if there is one, and then the server."""
        self._is_halted = True
        if self._starting:
            self._starting.cancel()
        self._end_round(cause)
        self._to_play.put_nowait(None)

    # From one game to the next

    def _prepare(self, start: Start, source: Path | None, tokens: Tokens | None, last: float | None = None) -> _Round:
        """`last` is the score of the try before this one."""
        host = self._host_for(start, source, tokens)
        host.routes.let_start_games(OWN_SEAT, {"id": host.table.id, "menu": self._menu.offer(start), "lastScore": last})
        return _Round(host)

    async def _switch(self, prepare: Callable[[], _Round]) -> Json:
        """The old game goes on until the new one is known to be playable."""
        new = await in_daemon_thread(prepare)
        self._end_round(ABANDONED)
        self._round = new
        self._site.show(self._routes())
        self._to_play.put_nowait(new)
        return {"id": new.host.table.id}

    def _end_round(self, cause: str) -> None:
        if self._round:
            self._round.host.halt(cause)
            for report in self._round.reports.values():
                report.cancel()

    # What a browser can ask. All that it says is in the address: no body is read.

    def _routes(self) -> list[BaseRoute]:
        own = [
            Route("/solo/new", partial(self._answer, self._new_game), methods=["POST"]),
            Route("/solo/again", partial(self._answer, self._try_again), methods=["POST"]),
            Route("/solo/comparison", partial(self._answer, partial(self._report, feedback.comparison))),
            Route("/solo/review", partial(self._answer, partial(self._report, feedback.review))),
        ]
        if self._round:
            return [*own, *self._round.host.routes.all()]
        waiting = [Route(path, lambda request: notices.no_game_yet()) for path in ("/", "/client/global")]
        return [*own, *waiting, Route("/client/player", self._menu_page)]

    async def _menu_page(self, request: Request) -> Response:
        if not self._tokens.opens(OWN_SEAT, request):
            return notices.wrong_link(401)
        return pages.response(pages.menu_page(self._menu.offer(None)))

    async def _answer(self, task_for: Callable[[Request], asyncio.Task[Json]], request: Request) -> Response:
        try:
            if not self._tokens.opens(OWN_SEAT, request):
                raise _RefusalError(401, f"Only the link that the terminal shows for seat {OWN_SEAT} can do that.")
            if self._is_halted:
                raise _RefusalError(503, STOPPING)
            await asyncio.wait([task := task_for(request)])
            if task.cancelled():
                raise _RefusalError(409, STOPPING if self._is_halted else SUPERSEDED)
            return JSONResponse(task.result(), headers=pages.HEADERS)
        except (SpilloverError, OSError) as error:
            return JSONResponse({"problem": str(error)}, error.status if isinstance(error, _RefusalError) else 400)

    def _new_game(self, request: Request) -> asyncio.Task[Json]:
        choice = [request.query_params.get(key, "") for key in ("game", "variant", "opponents")]
        return self._begin(lambda: self._switch(lambda: self._prepare(self._menu.start(*choice), None, self._tokens)))

    def _try_again(self, request: Request) -> asyncio.Task[Json]:
        ended = self._ended_round(request)
        host, match = ended.host, ended.host.table.match
        turn = whole_number("The turn", whole_number_in(request.query_params.get("turn")), 1, len(match.turns))
        start, last = Start(host.game, match.at(turn - 1), host.choices), None if match.stop else match.scores[OWN_SEAT]

        async def switch() -> Json:
            await ended.is_written.wait()  # so that the new transcript can begin with the old one's turns
            source = host.files.paths[-1] if host.files else None
            return await self._switch(partial(self._prepare, start, source, self._tokens, last))

        return self._begin(switch)

    def _begin(self, switch: Callable[[], Coroutine[None, None, Json]]) -> asyncio.Task[Json]:
        if self._starting and not self._starting.done():
            raise _RefusalError(429, "Another game is being set up.")
        if len(self._started_at) == GAMES_A_MINUTE and time.monotonic() - self._started_at[0] < 60:
            raise _RefusalError(429, f"At most {GAMES_A_MINUTE} games can be started in a minute.")
        self._started_at.append(time.monotonic())
        self._starting = asyncio.create_task(switch())
        return self._starting

    def _report(self, report: Report, request: Request) -> asyncio.Task[Json]:
        """Worked out when it is first asked for, and only once."""
        ended = self._ended_round(request)
        if report not in ended.reports:
            ended.reports[report] = asyncio.create_task(report(ended.host.game, ended.host.table.match, OWN_SEAT))
        return ended.reports[report]

    def _ended_round(self, request: Request) -> _Round:
        if not self._round or request.query_params.get("id") != self._round.host.table.id:
            raise _RefusalError(409, SUPERSEDED)
        if self._round.host.table.phase != "over":
            raise _RefusalError(409, "The game is not over.")
        return self._round


async def _stay(current: _Round) -> None:
    """Until the game is halted."""
    current.is_written.set()
    for seat in current.host.table.remotes.values():
        if seat.line and seat.kind != "human":  # in some dialects, a program knows the end by that alone
            seat.line.close(Closing.GAME_OVER)
    await asyncio.Future()
