"""How long a seat bears with its server's faults."""

import random

from spillover.errors import SeatError
from spillover.seats.model.faults import Fault

FIRST_BACK_OFF, LONGEST_BACK_OFF = 0.5, 30.0
FEW_RETRIES = 5


class Patience:
    """It lasts for the whole wait, unless `retries` is set or there is reason to think that waiting will not help."""

    def __init__(self, retries: int | None, wait: float) -> None:
        self._retries, self._wait = retries, wait
        self._was_cut_short = False
        self.reset()

    def reset(self) -> None:
        self._faults_in_a_row, self._back_off = 0, FIRST_BACK_OFF

    def begin_decision(self) -> None:
        """If the game's clock ended the last one, its faults still count: that must not hide a dead server."""
        self._was_cut_short = self._faults_in_a_row > 0

    def pause_after(self, fault: Fault, time_left: float, has_answered: bool) -> float:
        """The seconds until the next request. SeatError if there is to be none."""
        self._faults_in_a_row += 1
        retries = FEW_RETRIES if self._retries is None and (self._was_cut_short or not has_answered) else self._retries
        # The last pauses shrink, so that the end of the wait is used too.
        back_off = min(self._back_off, max(FIRST_BACK_OFF, time_left / 2))
        pause = max(fault.retry_after, back_off)
        pause += back_off * random.SystemRandom().random() / 5  # seats that failed together do not return together
        self._back_off = min(LONGEST_BACK_OFF, 2 * self._back_off)
        if fault.kind == "lasting":
            why = ""
        elif retries is not None and self._faults_in_a_row > retries * (2 if fault.kind == "overload" else 1):
            why = f", after {self._faults_in_a_row} tries"
        elif pause + FIRST_BACK_OFF / 2 >= time_left:
            why = f", and no answer can come within the wait of {self._wait:g} s"
        else:
            return pause
        self.reset()
        raise SeatError(f"{fault}{why}")
