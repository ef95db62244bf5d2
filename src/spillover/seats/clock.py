"""The time that a seat has for one decision."""

import asyncio
import math
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Clock:
    """It stands still while the seat waits in Spillover's own queue, which is no slowness of the seat's."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._seconds = seconds
        self._used = self.queued = 0.0
        self._running_since: float | None = None
        self._timer: asyncio.Timeout | None = None

    @property
    def used(self) -> float:
        return self._used + (0 if self._running_since is None else time.monotonic() - self._running_since)

    @property
    def left(self) -> float:
        return self._seconds - self.used

    async def run(self, work: Awaitable[T]) -> T:
        """The work is cancelled, with TimeoutError, once the time is up."""
        try:
            async with asyncio.timeout_at(self._start()) as self._timer:
                return await work
        finally:
            self._stop()
            self._timer = None

    @contextmanager
    def queueing(self) -> Iterator[None]:
        self._stop()
        self._set_timer(None)
        entered = time.monotonic()
        try:
            yield
        finally:
            self.queued += time.monotonic() - entered
            if self._timer:
                self._set_timer(self._start())

    def _start(self) -> float | None:
        """Returns when the time will be up, by the event loop's clock."""
        left, self._running_since = self.left, time.monotonic()
        return asyncio.get_running_loop().time() + left if math.isfinite(left) else None

    def _stop(self) -> None:
        self._used, self._running_since = self.used, None

    def _set_timer(self, when: float | None) -> None:
        if self._timer and not self._timer.expired():
            self._timer.reschedule(when)
