"""A player's code in a process of its own, for one seat of one episode.

So it shares no module and no global with another seat or episode, and it cannot keep the referee from its clock.
"""

import asyncio
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

from spillover.errors import InputError, SeatError, brief
from spillover.seats.code.calling import CodeRaisedError, LocalPlayer
from spillover.seats.code.forks import fork_from
from spillover.seats.code.importer import Code, load_player
from spillover.seats.code.processes import GRACE_SECONDS, Child, Parent, start_child
from spillover.util.threads import in_daemon_thread

SHORTEST_WAIT_TO_START = 5.0  # seconds: a wait that suits one decision may not suit an import
DIED = "the process that ran its code died"

_being_loaded: list[str] = []


class PlayerProcess:
    """The referee's side. SeatError if the process dies, or takes longer than `wait` to load or to be created."""

    def __init__(self, name: str, code: Code, constants: dict[str, Any], wait: float) -> None:
        if code.fork_server:
            self._child = fork_from(code.fork_server)
        else:
            self._child = start_child(_load_and_play)
            load_in(self._child, code, wait)
        self._child.send((name, constants))
        await_step(self._child, "start", wait)
        self._asked = self._answered = 0
        self._answer: object = None
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    async def reply(self, view: dict[str, Any]) -> object:
        self._asked += 1
        answer = await in_daemon_thread(partial(self._exchange, self._asked, view))
        if isinstance(answer, CodeRaisedError):
            raise answer
        return answer

    def close(self) -> None:
        self._child.close(GRACE_SECONDS if self._answered == self._asked else 0)

    def _exchange(self, number: int, view: dict[str, Any]) -> object:
        """The thread of a question that timed out may still be here, and may be the one to receive this answer."""
        with self._sending:
            self._child.send((number, view))
        with self._receiving:
            try:
                while self._answered < number:
                    self._answered, self._answer = self._child.receive()
            except EOFError:
                raise SeatError(DIED) from None
            return self._answer


def load_in(child: Child, code: Code, wait: float) -> Any:
    """Have a new child load the code. Returns what it then says."""
    if code.source in _being_loaded:
        child.close()
        raise InputError("It seats itself as it is imported. Put that call under `if __name__ == '__main__':`.")
    child.send(code)
    await_step(child, "load", None)  # the interpreter's own start is not the player's time
    return await_step(child, "load", wait)


def await_step(child: Child, step: str, wait: float | None) -> Any:
    seconds = None if wait is None else max(wait, SHORTEST_WAIT_TO_START)
    try:
        return child.receive(seconds)
    except BaseException as error:
        child.close()
        if isinstance(error, TimeoutError):
            raise SeatError(f"its code did not {step} within {seconds:g} s (--wait allows more)") from None
        if isinstance(error, EOFError):
            raise SeatError(DIED) from None
        raise


def load_for(parent: Parent) -> tuple[Code, Callable[..., Any]]:
    """The child's side of `load_in`, less the last message."""
    code = parent.receive()
    parent.send(None)
    _being_loaded.append(code.source)
    try:
        return code, load_player(code)
    except InputError as error:
        parent.send(error)
        raise SystemExit from None
    finally:
        _being_loaded.clear()


def _load_and_play(parent: Parent) -> None:
    _, player = load_for(parent)
    parent.send(None)
    play_for(parent, player)


def play_for(parent: Parent, player: Callable[..., Any]) -> None:
    """Answer until the parent hangs up."""
    with suppress(EOFError):
        asyncio.run(_play(parent, player))


async def _play(parent: Parent, code: Callable[..., Any]) -> None:
    async def answer(number: int, view: dict[str, Any]) -> None:
        try:
            reply = _plain(await player.reply(view))
        except CodeRaisedError as error:
            reply = error
        except Exception as error:  # such as a reply that holds itself
            reply = _Foreign(f"an object that cannot be read ({type(error).__name__})")
        parent.send((number, reply))

    name, constants = parent.receive()
    try:
        player = LocalPlayer(name, code, constants)
    except InputError as error:
        parent.send(error)
        return
    parent.send(None)
    answering = None
    while question := await in_daemon_thread(parent.receive):
        if answering:
            answering.cancel()  # if it is not done, it is too late
        answering = asyncio.create_task(answer(*question))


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
