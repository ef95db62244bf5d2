"""The errors that Spillover raises on purpose. Each message names its cause."""

import difflib
import reprlib
from collections.abc import Iterable


class SpilloverError(Exception):
    """The base of them all."""


class InputError(SpilloverError, ValueError):
    """An argument, config or file that cannot be used as given."""


class ReplayError(InputError):
    """A replay that cannot be read, or that does not verify."""


class InvalidReplyError(SpilloverError, ValueError):
    """A reply that holds no decision. The message is written for the player who sent it."""


class SeatError(SpilloverError):
    """A seat that cannot play at all, so that no score would be its own."""


class CostLimitError(SpilloverError):
    """The run stopped because it reached its limit of cost."""


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60
_BRIEF.maxlevel = 2


def brief(value: object) -> str:
    """Any value, however large or deep, short enough to quote in a message."""
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "an enormous number"


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    by_lower_case = {option.lower(): option for option in known}
    nearest = difflib.get_close_matches(str(name)[:100].lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
    choices = f"Choose from: {', '.join(by_lower_case.values())}." if by_lower_case else "There are none."
    return InputError(f"Unknown {kind} {brief(name)}.{hint} {choices}")
