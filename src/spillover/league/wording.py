"""Numbers as standings show them."""

import math

from spillover.intervals import Mean

NOT_ENOUGH = "not enough data"
NOTHING = "–"
POINTS = 1000  # a size at which numbers are shown whole, as normalised scores are


def number(value: float, like: float | None = None, *, signed: bool = False) -> str:
    """With the unit and precision that suit `like`, so that a column reads as one."""
    size = abs(value if like is None else like)
    scale, digits, unit = (1e6, 1, "M") if size >= 1e7 else (1, 0 if size >= 1000 else 1 if size >= 100 else 2, "")
    rounded = round(value / scale, digits)
    return f"{rounded:{'+' if signed else ''},.{digits}f}{unit}".replace("-", "−") if rounded else "0"


def span(mean: Mean, like: float, *, signed: bool = False) -> str:
    if mean.low is None or mean.high is None:
        return NOT_ENOUGH
    if mean.low == mean.high:
        return "exactly"
    return f"{number(mean.low, like, signed=signed)} to {number(mean.high, like, signed=signed)}"


def share(value: float) -> str:
    return f"{value:.1%}" if value else "0"


def dollars(value: float | None) -> str:
    if value is None or math.isnan(value):
        return "unknown"
    return f"${value:,.2f}" if value >= 0.1 or not value else f"${value:.4f}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"
