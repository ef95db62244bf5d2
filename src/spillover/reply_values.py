"""Numbers and text as players write them in replies. Nothing here raises, whatever it is given."""

import math
import re
from numbers import Integral

import numpy as np

DEEPEST_REPLY = 32

# Unicode's White_Space. Python's own `strip` would take U+001C to U+001F as well.
WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

_DECIMAL = re.compile(r"[+-]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_SURROGATE = re.compile("[\ud800-\udfff]")


def number_in(value: object) -> int | float | None:
    """The finite number that a value is or spells; None for anything else, booleans included."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, str):
        value = float(value) if _DECIMAL.fullmatch(value := trim(value)) else None
    return float(value) if isinstance(value, float | np.floating) and math.isfinite(value) else None


def whole_number_in(value: object) -> int | None:
    """`number_in`, rounded to the nearest integer with halves away from zero."""
    number = value if type(value) is int else number_in(value)
    if not isinstance(number, float):
        return number
    fraction, whole = math.modf(number)
    return int(whole) + (fraction >= 0.5) - (fraction <= -0.5)


def text_in(value: object) -> str:
    """A string, made fit for UTF-8; empty for anything else."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else ""


def trim(text: str) -> str:
    return text.strip(WHITE_SPACE)


def shorten(text: str, limit: int) -> str:
    """Trim, then cut to `limit` characters, of which the last is an ellipsis."""
    text = trim(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"
