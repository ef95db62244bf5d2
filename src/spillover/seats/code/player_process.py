"""A player's code in a process of its own, for one seat of one episode.

So it shares no module and no global with another seat or episode, and it cannot keep the referee from its clock.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from spillover.errors import InputError, SeatError
from spillover.seats.code.answering import play_for
from spillover.seats.code.calling import CodeRaisedError
from spillover.seats.code.forks import fork_from
from spillover.seats.code.importer import Code, load_player
from spillover.seats.code.processes import GRACE_SECONDS, Child, Parent, start_child
from spillover.util.daemons import DaemonThreads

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
        self._threads = DaemonThreads()

    def ask(self, view: dict[str, Any]) -> Future[object]:
        """Its reply, or CodeRaisedError."""
        self._asked += 1
        return self._threads.submit(partial(self._exchange, self._asked, view))

    def close(self) -> None:
        self._threads.close()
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
            if isinstance(self._answer, CodeRaisedError):
                raise self._answer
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
