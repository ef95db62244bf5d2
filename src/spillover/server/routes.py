"""The server's addresses, and who may open them. No address maps to a file: each page is one document in memory."""

import asyncio
import hmac
import math
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from spillover.match import Json
from spillover.server import notices, pages
from spillover.server.connection import Connection
from spillover.server.limits import MOST_SPECTATORS
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import RemoteSeat
from spillover.server.spectators import Spectators

SECRET_KEYS = ("seed", "players")

_new_token = partial(secrets.token_urlsafe, 16)


@dataclass(frozen=True)
class Tokens:
    seats: Mapping[int, str] = field(repr=False)
    spectator: str = field(repr=False, default_factory=_new_token)

    @classmethod
    def drawn(cls, seats: Iterable[int]) -> Self:
        return cls({seat: _new_token() for seat in seats})

    def opens(self, seat: int, connection: HTTPConnection) -> bool:
        return connection.query_params.get("slot") == str(seat) and _has_token(connection, self.seats[seat])


class Routes:
    def __init__(self, table: LiveGame, audience: Spectators, tokens: Tokens) -> None:
        self._table, self._audience, self._tokens = table, audience, tokens
        self._rules = rules_of(table)
        self._page = pages.live_page(table.game, self._rules)
        self._seat_pages: dict[int, str] = {}

    def let_start_games(self, seat: int, solo: Json) -> None:
        """That seat gets a page of its own."""
        self._seat_pages[seat] = pages.live_page(self._table.game, self._rules, solo=solo)

    def all(self) -> list[BaseRoute]:
        return [
            Route("/", self.front_page),
            Route("/healthz", self.health),
            Route("/rules", self.rules),
            Route("/client/player", self.player_page),
            Route("/client/global", self.spectator_page),
            WebSocketRoute("/player", self.player),
            WebSocketRoute("/global", self.spectator),
        ]

    async def front_page(self, request: Request) -> Response:
        return notices.front_page(self._table.game)

    async def health(self, request: Request) -> Response:
        health = self._table.dialect.health
        return PlainTextResponse(health) if isinstance(health, str) else JSONResponse(health)

    async def rules(self, request: Request) -> Response:
        return JSONResponse(self._rules)

    async def player_page(self, request: Request) -> Response:
        if seat := self._seat_of(request):
            return pages.response(self._seat_pages.get(seat.number, self._page))
        if "address" in request.query_params:
            return pages.response(self._page)
        return self._refusal()

    async def spectator_page(self, request: Request) -> Response:
        if "address" in request.query_params or "token" not in request.query_params:
            return pages.response(self._page)
        if not _has_token(request, self._tokens.spectator):
            return self._refusal()
        page = await asyncio.to_thread(pages.live_page, self._table.game, self._rules, with_engine=True)
        return pages.response(page)

    async def player(self, socket: WebSocket) -> None:
        if not (seat := self._seat_of(socket)):
            return await socket.send_denial_response(self._refusal())
        await socket.accept()
        if socket.headers.get("user-agent", "").startswith("Mozilla/"):  # as every browser's does
            seat.expect_person()
        seat.attach(line := Connection(socket), self._table.match)
        if self._table.phase == "over":
            self._table.bid_farewell(seat)
        try:
            await line.run(seat.hear)
        finally:
            seat.detach(line)

    async def spectator(self, socket: WebSocket) -> None:
        sees_all = "token" in socket.query_params
        if sees_all and not _has_token(socket, self._tokens.spectator):
            return await socket.send_denial_response(self._refusal())
        if len(self._audience.spectators) >= MOST_SPECTATORS and not sees_all:
            full = PlainTextResponse(f"This table has its limit of {MOST_SPECTATORS} spectators.", 503)
            return await socket.send_denial_response(full)
        await socket.accept()
        self._audience.admit(line := Connection(socket), sees_all)
        try:
            await line.run(partial(self._audience.hear, line))
        finally:
            self._audience.dismiss(line)

    def _seat_of(self, connection: HTTPConnection) -> RemoteSeat | None:
        seats = self._table.remotes.values()
        return next((seat for seat in seats if self._tokens.opens(seat.number, connection)), None)

    def _refusal(self) -> Response:
        return notices.wrong_link(self._table.dialect.refusal_status)


def _has_token(connection: HTTPConnection, token: str) -> bool:
    return hmac.compare_digest(connection.query_params.get("token", "").encode(), token.encode())


def rules_of(table: LiveGame) -> Json:
    """What every seat may know before the game begins."""
    game, config = table.game, table.match.config
    return {
        "game": game.name,
        "protocol": table.dialect.protocol,
        "config": {key: value for key, value in config.resolved().items() if key not in SECRET_KEYS},
        "secondsToDecide": table.clocks.decision if math.isfinite(table.clocks.decision) else None,
        "briefing": game.briefing.text(config),
        "rulebook": game.briefing.rulebook(config) if game.briefing.rulebook else None,
        "constants": game.briefing.constants(config),
    }
