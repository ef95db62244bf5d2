"""The bounded buffer in which a tick reports what happened."""

import numpy as np

from spillover.kernels.compiler import inlined
from spillover.kernels.record import Record, integer, integers

MOST_EVENTS_A_TICK = 4096
EVENT_WIDTH = 8


class EventLog(Record):
    """Rows of a kind and seven numbers. Each game gives them their meaning."""

    count = integer()
    rows = integers(np.int32, MOST_EVENTS_A_TICK, EVENT_WIDTH)

    def drain(self) -> list[list[int]]:
        rows: list[list[int]] = self.raw["rows"][: self.count].tolist()
        self.count = 0
        return rows


FULL_LOG = EventLog(count=MOST_EVENTS_A_TICK)
"""For ticks whose events nobody wants. Nothing is written to it, and they need no second copy of the rules."""


@inlined
def emit(log: EventLog | None, kind: int, values: tuple[int, ...]) -> None:
    """Add a row. `values` are up to seven integers of one type. A batch passes no log, and this compiles to nothing."""
    if log is not None:  # noqa: SIM102 (Numba drops the branch only if the test stands alone)
        if log.count < MOST_EVENTS_A_TICK:
            log.rows[log.count, 0] = kind
            for column in range(1, EVENT_WIDTH):
                log.rows[log.count, column] = values[column - 1] if column <= len(values) else 0
            log.count += 1
