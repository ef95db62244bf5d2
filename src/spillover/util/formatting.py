"""Numbers and quotations as standings and rulebooks show them."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from spillover.util.intervals import Mean

NOT_ENOUGH = "not enough data"
MOST_ADDED_DIGITS = 6
LONGEST_EXCERPT = 60
POINTS = 1000  # a size at which numbers are shown whole, as normalised scores are


def number(value: float, like: float | None = None, *, signed: bool = False, more_digits: int = 0) -> str:
    """With the unit and precision that suit `like`, so that a column reads as one."""
    size = abs(value if like is None else like)
    scale, digits, unit = (1e6, 1, "M") if size >= 1e7 else (1, 0 if size >= 1000 else 1 if size >= 100 else 2, "")
    digits += more_digits
    rounded = round(value / scale, digits)
    return f"{rounded:{'+' if signed else ''},.{digits}f}{unit}".replace("-", "−") if rounded else "0"


def span(mean: Mean, like: float, *, signed: bool = False) -> str:
    if mean.low is None or mean.high is None:
        return NOT_ENOUGH
    if mean.low == mean.high:
        return "exactly"
    for more_digits in range(MOST_ADDED_DIGITS + 1):  # rounding must not make it look certain
        low, high = (number(end, like, signed=signed, more_digits=more_digits) for end in (mean.low, mean.high))
        if low != high:
            break
    return f"{low} to {high}"


def share(value: float) -> str:
    return f"{value:.1%}" if value else "0"


def percent(value: float) -> str:
    """With a decimal only where there is one."""
    return f"{round(100 * value, 1):g}%"


def markdown_table(rows: Mapping[str, Iterable[object]]) -> str:
    """Each row under its label. The first holds the headings."""
    first, *rest = ([label, *map(str, cells)] for label, cells in rows.items())
    return "\n".join(f"| {' | '.join(row)} |" for row in (first, ["---"] * len(first), *rest))


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def excerpt(text: str, rivals: Iterable[str]) -> str:
    """A long text is shown from a little before where it parts from the rival most like it."""
    if len(text) <= LONGEST_EXCERPT:
        return text
    shared = max(len([*takewhile(bool, map(str.__eq__, text, rival))]) for rival in rivals if rival != text)
    start = shared - LONGEST_EXCERPT // 3 if shared > LONGEST_EXCERPT // 2 else 0
    end = start + LONGEST_EXCERPT
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
