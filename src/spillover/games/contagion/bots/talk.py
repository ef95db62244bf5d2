"""Phrases that the social bots share."""

from collections.abc import Iterable

from spillover.games.contagion.constants import REGION_NAMES
from spillover.games.contagion.records import Action


def dials_in_words(lockdown: int, testing: int) -> str:
    return f"lockdown {lockdown} and testing {testing}"


def pledge_in_words(action: Action) -> str:
    """A sentence to follow another, or nothing."""
    if not action.pledge_weeks:
        return ""
    span = "next week" if action.pledge_weeks == 1 else f"{action.pledge_weeks} weeks"
    return f" I pledge {dials_in_words(action.pledge_lockdown, action.pledge_testing)} for {span}."


def names(positions: Iterable[int]) -> str:
    *first, last = (REGION_NAMES[position] for position in positions)
    return f"{', '.join(first)} and {last}" if first else last


def recipients(positions: Iterable[int], amounts: Iterable[int]) -> list[int]:
    return [position for position, amount in zip(positions, amounts, strict=True) if amount]
