"""A user's function or class in a seat."""

import inspect
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from spillover.bots.builtin import BotPlayer
from spillover.errors import brief
from spillover.match import Json
from spillover.seats.base import Attempt, NoAnswerError, Request, Seat
from spillover.seats.code.calling import CodeRaisedError, LocalPlayer, awaited
from spillover.seats.code.importer import Code
from spillover.seats.code.player_process import PlayerProcess
from spillover.util.threads import result_of

LONGEST_OUTPUT_KEPT = 20_000


class CodeSeat(Seat):
    kind = "code"

    def __init__(self, name: str, player: Code | Callable[..., Any], constants: Json, wait: float) -> None:
        self.name, self.bot = name, player.name if isinstance(player, BotPlayer) else ""
        self._player = (
            PlayerProcess(name, player, constants, wait)
            if isinstance(player, Code)
            else LocalPlayer(name, player, constants)
        )

    async def reply(self, request: Request, attempt: Attempt) -> object:
        try:
            reply = await result_of(self._player.ask(request.view()))
            if inspect.isawaitable(reply):
                reply = await awaited(reply)
        except CodeRaisedError as error:
            raise NoAnswerError("exception", f"It raised {error}") from error
        attempt.output = _written_out(reply)[:LONGEST_OUTPUT_KEPT]
        return reply

    def close(self) -> None:
        self._player.close()


def _written_out(reply: object) -> str:
    try:
        return reply if isinstance(reply, str) else _JSON.encode(reply)
    except (TypeError, ValueError, RecursionError):
        return brief(reply)


def _as_json(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else brief(value)


_JSON = json.JSONEncoder(ensure_ascii=False, default=_as_json)
