"""A user's function or class in a seat."""

import copy
import inspect
import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from spillover.errors import InputError, brief
from spillover.match import Decision, Json
from spillover.seats.base import Attempt, NoAnswerError, Request, Seat
from spillover.seats.threads import in_daemon_thread

LONGEST_OUTPUT_KEPT = 20_000


class CodeSeat(Seat):
    kind = "code"

    def __init__(self, name: str, player: Callable[..., Any], constants: Json) -> None:
        self.name = name
        if inspect.isclass(player):
            try:
                player = _given(constants, player)()
            except (Exception, SystemExit) as error:
                raise InputError(f"The seat {name} could not be created: {describe_failure(error)}") from error
            if not callable(player):
                raise InputError(f"The seat {name} is a class, so it needs a method `__call__(self, view)`.")
        self._player = _given(constants, player)

    async def decide(self, request: Request, attempt: Attempt) -> Decision:
        reply = await in_daemon_thread(partial(self._call, request.view()))
        if inspect.isawaitable(reply):
            with _failure_as_no_answer():
                reply = await reply
        attempt.output = _written_out(reply)[:LONGEST_OUTPUT_KEPT]
        return request.read(reply)

    def _call(self, view: Json) -> object:
        with _failure_as_no_answer():
            return self._player(view)


@contextmanager
def _failure_as_no_answer() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise NoAnswerError("exception", f"It raised {describe_failure(error)}") from error


def describe_failure(error: BaseException) -> str:
    """The exception, and the line of the user's code that raised it."""
    summary = f"{type(error).__name__}: {str(error)[:500]}".removesuffix(": ")
    place = traceback.extract_tb(error.__traceback__)[-1]
    return (
        summary if isinstance(error, SyntaxError) else f"{summary} ({Path(place.filename).name}, line {place.lineno})"
    )


def _given(constants: Json, player: Callable[..., Any]) -> Callable[..., Any]:
    """The player, with its own copy of the constants bound if it has a parameter for them."""
    try:
        wants_them = "constants" in inspect.signature(player).parameters
    except ValueError:  # some built-in callables have no signature
        return player
    return partial(player, constants=copy.deepcopy(constants)) if wants_them else player


def _written_out(reply: object) -> str:
    try:
        return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False, default=brief)
    except (TypeError, ValueError, RecursionError):
        return brief(reply)
