"""Threads that share out the work of a step."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any


class Crew:
    """Its threads start when first needed, and again in a fork or an unpickled copy, which inherit none."""

    def __init__(self) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._process = os.getpid()

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, ()

    def run(self, work: Callable[..., None], hands: Sequence[tuple[Any, ...]], *common: Any) -> None:
        """Call `work(*hand, *common)` for all hands at once. The caller's own thread takes the first."""
        if len(hands) == 1:
            work(*hands[0], *common)
            return
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(len(hands) - 1, "spillover-env"), os.getpid()
        others = [self._pool.submit(work, *hand, *common) for hand in hands[1:]]
        try:
            work(*hands[0], *common)
            for other in others:
                other.result()
        except BaseException:
            wait(others)  # so that nothing is still writing to a state after Ctrl-C
            raise

    def close(self) -> None:
        if self._pool and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None
