"""Dividing a step's environments among threads.

Each thread works through a share of its own, whose states stay in its cache, and then helps with the others'. So a
thread that wakes late, or runs on a busier core, holds nobody up.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, cast

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from spillover.kernels import inlined

Shares = NDArray[np.int64]
NEXT, STOP, BITE = range(3)
CACHE_LINE = 128  # bytes, on the processors with the longest
WIDTH = CACHE_LINE // np.dtype(np.int64).itemsize  # so that no two shares' counters are on one cache line
BITES_A_SHARE = 64


def shares_of(count: int, threads: int) -> Shares:
    """A row for each thread. A step uses up a copy."""
    shares, edges = np.zeros((threads, WIDTH), np.int64), count * np.arange(threads + 1) // threads
    shares[:, NEXT], shares[:, STOP] = edges[:-1], edges[1:]
    shares[:, BITE] = 1 + count // threads // BITES_A_SHARE
    return shares


@inlined
def claim(shares: Shares, thread: int) -> tuple[int, int]:
    """The start and stop of some environments that no other thread will get; two zeros once all are taken."""
    for turn in range(len(shares)):
        share = shares[(thread + turn) % len(shares)]
        start = _add_to_first(share, share[BITE])
        if start < share[STOP]:
            return start, min(start + share[BITE], share[STOP])
    return 0, 0


def _atomic_add(typing_context: Any, array: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = context.make_array(array)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", first, arguments[1], "monotonic")

    return array.dtype(array, array.dtype), generate


_add_to_first = cast(Callable[[Shares, int], int], intrinsic(_atomic_add))
"""Adds to an array's first number in one indivisible step, and gives what it was before."""


class Threads:
    """Its threads start when first needed, and again in a fork or an unpickled copy, which inherit none."""

    def __init__(self) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._process = os.getpid()

    def __reduce__(self) -> tuple[Any, ...]:
        return Threads, ()

    def run(self, work: Callable[..., None], by_thread: Sequence[tuple[Any, ...]], *common: Any) -> None:
        """Call `work(*own, *common)` with each thread's own arguments, all at once. The caller is the first thread."""
        if len(by_thread) == 1:
            work(*by_thread[0], *common)
            return
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(len(by_thread) - 1, "spillover-env"), os.getpid()
        others = [self._pool.submit(work, *own, *common) for own in by_thread[1:]]
        try:
            work(*by_thread[0], *common)
            for other in others:
                other.result()
        except BaseException:
            wait(others)  # so that nothing is still writing to a state after Ctrl-C
            raise

    def close(self) -> None:
        if self._pool and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None
