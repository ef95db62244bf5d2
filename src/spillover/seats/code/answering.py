"""Inside a player's own process: answering the referee's questions."""

import inspect
import os
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from numbers import Integral
from typing import Any

from spillover.errors import InputError, brief
from spillover.seats.code.calling import CodeRaisedError, LocalPlayer, awaited
from spillover.seats.code.processes import Parent
from spillover.util.daemons import DaemonThreads


def play_for(parent: Parent, code: Callable[..., Any]) -> None:
    """Answer until the parent hangs up."""
    with suppress(EOFError):
        name, constants = parent.receive()
        try:
            player = LocalPlayer(name, code, constants)
        except InputError as error:
            parent.send(error)
            return
        parent.send(None)
        answers = _Answers(parent)
        for number, view in iter(parent.receive, None):
            answers.send_when_done(number, player.ask(view))


class _Answers:
    """Only the latest question is answered. For any other it is too late."""

    def __init__(self, parent: Parent) -> None:
        self._parent, self._lock = parent, threading.RLock()
        self._due: Future[object] | None = None

    def send_when_done(self, number: int, answer: Future[object]) -> None:
        with self._lock:
            late, self._due = self._due, answer
            if late:
                late.cancel()  # which stops a coroutine. Nothing can stop a function
            answer.add_done_callback(partial(self._send, number))

    def _send(self, number: int, answer: Future[object]) -> None:
        with self._lock:
            if answer is not self._due:
                return
            try:
                if inspect.isawaitable(reply := answer.result()):
                    self.send_when_done(number, _event_loop()(reply))
                    return
                reply = _plain(reply)
            except CodeRaisedError as error:
                reply = error
            except Exception as error:  # such as a reply that holds itself
                reply = _Foreign(f"an object that cannot be read ({type(error).__name__})")
            except BaseException:  # such as KeyboardInterrupt, which ends a process
                os._exit(1)
            self._parent.send((number, reply))


@cache
def _event_loop() -> Callable[[Awaitable[object]], Future[object]]:
    """Started only for an `async` player: asyncio would double what a process costs."""
    import asyncio

    loop = asyncio.new_event_loop()
    DaemonThreads().submit(loop.run_forever).add_done_callback(lambda _: os._exit(1))
    return lambda reply: asyncio.run_coroutine_threadsafe(awaited(reply), loop)


@dataclass(frozen=True)
class _Foreign:
    """Stands for an object that is no part of any reply."""

    description: str

    def __repr__(self) -> str:
        return self.description


def _plain(value: Any) -> object:
    """The value without the player's own classes, which the referee's process cannot import."""
    if value is None or isinstance(value, bool) or (type(value).__module__ == "numpy" and _holds_numbers(value)):
        return value
    if isinstance(value, str):
        return str.__str__(value)  # of an enum, the text and not the name
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    return _Foreign(brief(value))


def _holds_numbers(value: Any) -> bool:
    return hasattr(value, "dtype") and not value.dtype.hasobject
