"""Calling a user's function or class. A player's own process imports this, so it must stay quick to import."""

import copy
import inspect
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from spillover.errors import InputError
from spillover.util.daemons import DaemonThreads

FAILURES = (Exception, SystemExit)


class CodeRaisedError(Exception):
    """The player's code raised the exception that the message describes."""


class LocalPlayer:
    """Code that runs in this process, for one seat of one episode."""

    def __init__(self, name: str, player: Callable[..., Any], constants: dict[str, Any]) -> None:
        if inspect.isclass(player):
            try:
                player = _given(constants, player)()
            except FAILURES as error:
                raise InputError(f"The seat {name} could not be created: {describe_failure(error)}") from error
            if not callable(player):
                raise InputError(f"The seat {name} is a class, so it needs a method `__call__(self, view)`.")
        self._player, self._threads = _given(constants, player), DaemonThreads()

    def ask(self, view: dict[str, Any]) -> Future[object]:
        """Its reply, or CodeRaisedError. What an `async` player gives must still be `awaited`."""
        return self._threads.submit(partial(self._call, view))

    def close(self) -> None:
        self._threads.close()

    def _call(self, view: dict[str, Any]) -> object:
        try:
            return self._player(view)
        except FAILURES as error:
            raise CodeRaisedError(describe_failure(error)) from error


async def awaited(reply: Awaitable[object]) -> object:
    try:
        return await reply
    except FAILURES as error:
        raise CodeRaisedError(describe_failure(error)) from error


def describe_failure(error: BaseException) -> str:
    """The exception, and the line of the user's code that raised it."""
    summary = f"{type(error).__name__}: {str(error)[:500]}".removesuffix(": ")
    place = traceback.extract_tb(error.__traceback__)[-1]
    return (
        summary if isinstance(error, SyntaxError) else f"{summary} ({Path(place.filename).name}, line {place.lineno})"
    )


def _given(constants: dict[str, Any], player: Callable[..., Any]) -> Callable[..., Any]:
    """The player, with its own copy of the constants bound if it has a parameter for them."""
    try:
        wants_them = "constants" in inspect.signature(player).parameters
    except ValueError:  # some built-in callables have no signature
        return player
    return partial(player, constants=copy.deepcopy(constants)) if wants_them else player
