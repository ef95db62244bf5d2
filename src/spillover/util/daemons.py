"""Threads for calls that may never return. A player's own process imports this, so it must stay quick to import."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class DaemonThreads:
    """As a ThreadPoolExecutor, but no call waits for another, and none keeps the process alive.

    A thread that is done takes the next call, since starting one costs more than many a player's move.
    """

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._idle: SimpleQueue[None] = SimpleQueue()  # an item for each idle thread

    def submit(self, call: Callable[[], T]) -> Future[T]:
        """From one thread at a time."""
        outcome: Future[T] = Future()
        outcome.set_running_or_notify_cancel()
        if self._idle.empty():
            threading.Thread(target=self._serve, daemon=True).start()
        else:
            self._idle.get()
        self._calls.put((call, outcome))
        return outcome

    def close(self) -> None:
        """Each thread ends once it is idle."""
        self._calls.put(None)

    def _serve(self) -> None:
        for call, outcome in iter(self._calls.get, None):
            try:
                settle = partial(outcome.set_result, call())
            except BaseException as error:
                settle = partial(outcome.set_exception, error)
            self._idle.put(None)  # first, since the next call can come as soon as this one is settled
            settle()
        self.close()  # for the next thread
