"""Keeping a guest connected to a remote table, ours or an original's, until its game is over."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlsplit

import httpx2
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from spillover.dialect import Farewell, Question, Reply, dialect_of, object_in, on_the_wire
from spillover.errors import InputError, SpilloverError
from spillover.game import Game
from spillover.games import find_game, game_names
from spillover.match import Json
from spillover.seats.base import Notify
from spillover.seats.model.connections import Connections
from spillover.seats.model.wire import open_client
from spillover.server.client.player import ClientPlayer, PlayerChoice
from spillover.server.limits import Closing

SECONDS_TO_RETURN = 10
SECONDS_BETWEEN_TRIES = 0.25
LARGEST_FRAME_RECEIVED = 2**24
_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}

T = TypeVar("T")


class _UnreachableError(SpilloverError):
    pass


class Session:
    """No message quotes the address whole, because it holds the seat's token."""

    def __init__(self, url: str, choose: Callable[[Game], PlayerChoice], notify: Notify, patience: float) -> None:
        """`url` is the seat's socket or its page. `patience` is the seconds for which the table may not be up yet."""
        try:
            parts = urlsplit(url.strip())
            is_sound = parts.scheme in _SCHEMES and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound:
            raise InputError("Give a seat's link, such as 'ws://HOST:PORT/player?slot=0&token=TOKEN', in quotes.")
        scheme, path = _SCHEMES[parts.scheme], parts.path.replace("/client/player", "/player")
        self._socket_url = parts._replace(scheme=scheme, path=path, fragment="").geturl()
        self._rules_url = f"{scheme.replace('ws', 'http')}://{parts.netloc}{path.rpartition('/')[0]}/rules"
        self._place = parts.netloc.rpartition("@")[2]
        self._choose, self._notify, self._patience = choose, notify, patience
        self.guest: ClientPlayer | None = None
        self._socket: ClientConnection | None = None
        self._thinking: asyncio.Task[None] | None = None
        self._reply: Reply | None = None

    async def play(self, game: Game | None) -> Farewell | None:
        """What the game said at its end; None if it only went away."""
        try:
            return await self._play(game)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _play(self, game: Game | None) -> Farewell | None:
        async with Connections() as self._connections, asyncio.TaskGroup() as self._tasks:
            rules = await self._insist(self._read_rules, self._patience)
            if rules and game and rules["game"] != game.name:
                raise InputError(f"The table at {self._place} plays {rules['game']}, not {game.name}.")
            if known := find_game(rules["game"]) if rules else game:
                self._seat_guest(known, rules).compile_bots()
            try:
                return await self._stay_connected()
            finally:
                if self._thinking:
                    self._thinking.cancel()

    async def _stay_connected(self) -> Farewell | None:
        self._socket = await self._insist(self._dial, self._patience)
        while True:
            try:
                async with self._socket:
                    return await self._converse(self._socket)
            except ConnectionClosed as closed:
                said = closed.rcvd and (closed.rcvd.code, closed.rcvd.reason)
            if said == Closing.GAME_OVER.value:
                return None
            if said == Closing.REPLACED.value:
                raise SpilloverError(Closing.REPLACED.value[1])
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
            try:
                self._socket = await self._insist(self._dial, SECONDS_TO_RETURN)
            except (_UnreachableError, InputError):  # the second: another game has the port by now
                return None
            self._notify("The connection broke, and is made again.")

    async def _converse(self, socket: ClientConnection) -> Farewell:
        frame = None if self.guest else await socket.recv()
        guest = self.guest or self._seat_guest(self._game_that_sends(frame or ""), None)
        for introduction in guest.dialect.introduction(guest.registration):
            await socket.send(on_the_wire(introduction))
        await self._send_reply(guest)  # it may have been lost with the last connection, and a repeat does no harm
        while True:
            message = guest.dialect.read_game(frame or await socket.recv())
            frame = None
            if isinstance(message, Farewell):
                return message
            if message:
                if self._thinking:
                    self._thinking.cancel()
                self._thinking = self._tasks.create_task(self._think(guest, message))

    async def _think(self, guest: ClientPlayer, question: Question) -> None:
        earlier = self._reply if self._reply and self._reply.turn == question.turn else None
        if earlier and question.problem and earlier.source == "fallback":
            return  # nothing better is left to send
        if question.problem or not earlier:
            self._reply = await guest.answer(question)
        with suppress(ConnectionClosed):
            await self._send_reply(guest)

    async def _send_reply(self, guest: ClientPlayer) -> None:
        if self._socket and self._reply:
            await self._socket.send(on_the_wire(guest.dialect.write(self._reply)))

    def _seat_guest(self, game: Game, rules: Json | None) -> ClientPlayer:
        self.guest = ClientPlayer(game, self._choose(game), rules, self._connections, self._notify)
        return self.guest

    def _game_that_sends(self, frame: str | bytes) -> Game:
        for game in map(find_game, game_names()):
            if dialect_of(game).recognises(frame):
                return game
        raise SpilloverError(f"The table at {self._place} speaks no protocol that an installed game has.")

    async def _read_rules(self) -> Json | None:
        async with open_client() as client:
            rules = object_in((await client.get(self._rules_url, timeout=10)).text)
        return rules if rules.keys() >= {"game", "config", "secondsToDecide"} else None

    async def _dial(self) -> ClientConnection:
        try:
            return await connect(self._socket_url, ping_timeout=None, close_timeout=2, max_size=LARGEST_FRAME_RECEIVED)
        except InvalidStatus as error:
            if error.response.status_code in (401, 403, 404):
                raise InputError(
                    f"The table at {self._place} refuses this link (HTTP {error.response.status_code}). "
                    "It needs both `slot` and `token`: in a shell, put it in quotes."
                ) from None
            raise

    async def _insist(self, attempt: Callable[[], Awaitable[T]], seconds: float) -> T:
        deadline = time.monotonic() + seconds
        while True:
            try:
                return await attempt()
            except (OSError, WebSocketException, httpx2.TransportError) as error:
                if time.monotonic() >= deadline:
                    problem = f"No table answers at {self._place} after {seconds:g} s ({type(error).__name__})."
                    raise _UnreachableError(problem) from None
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
