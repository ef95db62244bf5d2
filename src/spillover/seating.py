"""Filling a table."""

from collections.abc import Iterable
from typing import TypeVar

from spillover.errors import InputError, brief
from spillover.game import Game

T = TypeVar("T")


def fill_table(game: Game, seats: Iterable[T] | None, fill: T | None) -> list[T | str]:
    """`seats` in order, then `fill` or the game's fallback bot in every seat left."""
    if seats is not None and (isinstance(seats, str) or not isinstance(seats, Iterable)):
        raise InputError(f"Seats are given as a list, such as [{brief(seats)}].")
    taken: list[T | str] = [] if seats is None else list(seats)
    if len(taken) > game.seats:
        raise InputError(f"Too many seats: {game.name} has {game.seats}, but {len(taken)} were given.")
    return taken + [game.fallback_bot if fill is None else fill] * (game.seats - len(taken))
