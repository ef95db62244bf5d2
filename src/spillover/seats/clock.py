"""The time that a seat has for one decision."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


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

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """The block is cancelled, with TimeoutError, once the time is up."""
        async with asyncio.timeout(None) as self._timer:
            self._start()
            try:
                yield
            finally:
                self._stop()
                self._timer = None

    @contextmanager
    def queueing(self) -> Iterator[None]:
        self._stop()
        entered = time.monotonic()
        try:
            yield
        finally:
            self.queued += time.monotonic() - entered
            self._start()

    def _start(self) -> None:
        if self._timer and not self._timer.expired():
            self._running_since = time.monotonic()
            self._timer.reschedule(asyncio.get_running_loop().time() + self.left if math.isfinite(self.left) else None)

    def _stop(self) -> None:
        self._used, self._running_since = self.used, None
        if self._timer and not self._timer.expired():
            self._timer.reschedule(None)
