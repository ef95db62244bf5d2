"""A limit on what one episode may cost."""

import math
from collections.abc import Iterable

from spillover.errors import CostLimitError, InputError, brief
from spillover.seats.choosing import SeatChoice, as_model
from spillover.seats.model.pricing import has_price
from spillover.transcript import Transcript


class Budget:
    def __init__(self, max_cost: float, seats: Iterable[SeatChoice]) -> None:
        if not isinstance(max_cost, int | float) or not 0 < max_cost < math.inf:
            raise InputError(f"The limit of cost must be a number of dollars above 0, not {brief(max_cost)}.")
        for model in filter(None, map(as_model, seats)):
            if not has_price(model):
                raise InputError(
                    f"A limit of cost needs a price for {model.model}, and none is known. "
                    "Give it the option price, in dollars a million tokens: price=INPUT,OUTPUT, or price=0."
                )
        self._max_cost = max_cost
        self._spent = 0.0

    def check_before_turn(self, transcript: Transcript) -> None:
        """Refuse a turn that would pass the limit if it cost what the last one did."""
        answered = [attempt for attempts in transcript.attempts for attempt in attempts if attempt.output is not None]
        if any(attempt.cost is None for attempt in answered):
            raise CostLimitError("Stopped: a server reports no usage, so the limit of cost cannot be kept.")
        spent = sum(attempt.cost or 0 for attempt in answered)
        last_turn, self._spent = spent - self._spent, spent
        if spent + last_turn > self._max_cost:
            raise CostLimitError(f"Stopped at the limit of cost: ${spent:.4f} is spent of ${self._max_cost:g}.")
