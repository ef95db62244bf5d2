"""What calls to a model took."""

import math
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Usage:
    """None is unknown, and so is any sum with it."""

    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0.0
    """Dollars, for the answers that came."""

    unsettled: float | None = 0.0
    """The most that calls which never returned can have cost."""

    def __add__(self, other: Self) -> Self:
        sums: list[Any] = [
            None if None in amounts else sum(amounts)
            for amounts in zip(vars(self).values(), vars(other).values(), strict=True)
        ]
        return type(self)(*sums)


def dollars(value: float | None) -> str:
    if value is None or math.isnan(value):
        return "unknown"
    return f"${value:,.2f}" if value >= 0.1 or not value else f"${value:.4f}"
