"""Which seats learn, and which bots or policies play the rest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from spillover.bots.builtin import find_bot
from spillover.errors import InputError, brief
from spillover.game import Game
from spillover.util.validation import whole_number

Seats = int | Sequence[int] | Literal["all"]
Policy = Callable[[Any], Any]
Opponent = str | Policy
Opponents = Opponent | Sequence[Opponent] | None


@dataclass(frozen=True)
class Sides:
    learners: tuple[int, ...]
    opponents: dict[int, Opponent]
    """By seat."""

    @classmethod
    def of(cls, game: Game, seat: Seats, opponents: Opponents) -> Self:
        learners = seats_in(game, seat)
        others = [number for number in range(game.seats) if number not in learners]
        if opponents is not None and not others:
            raise InputError("Every seat is a learner's, so there can be no opponents. Give the learners in `seat`.")
        return cls(learners, opponents_by_seat(game, opponents, others))

    @property
    def bots(self) -> dict[int, str]:
        return {seat: each for seat, each in self.opponents.items() if isinstance(each, str)}

    @property
    def policies(self) -> dict[int, Policy]:
        return {seat: each for seat, each in self.opponents.items() if not isinstance(each, str)}

    @property
    def encoded(self) -> tuple[int, ...]:
        """The seats that get observations and give choices, in that order. To the step kernel they all learn."""
        return *self.learners, *self.policies


def seats_in(game: Game, seat: Seats) -> tuple[int, ...]:
    if isinstance(seat, str) and seat == "all":
        seat = range(game.seats)
    given = seat if is_list(seat) else [seat]
    seats = tuple(whole_number("A seat", number, 0, game.seats - 1) for number in given)  # type: ignore[union-attr]
    if not seats or len(set(seats)) < len(seats):
        raise InputError(f"The learners' seats must be one or more, all different, not {brief(seat)}.")
    return seats


def opponents_by_seat(game: Game, opponents: Opponents, seats: Sequence[int]) -> dict[int, Opponent]:
    given: Any = game.fallback_bot if opponents is None else opponents
    each = list(given) if is_list(given) and not callable(given) else [given] * len(seats)  # a network may be both
    if len(each) != len(seats):
        raise InputError(f"Give one opponent for all their seats or a list of {len(seats)}, not {len(each)}.")
    for opponent in each:
        if isinstance(opponent, str) and ":" in opponent:
            raise InputError(f"An opponent that is given by name is a built-in bot, not {brief(opponent)}.")
        if not callable(opponent):
            find_bot(game, opponent)
    return dict(zip(seats, each, strict=True))


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
