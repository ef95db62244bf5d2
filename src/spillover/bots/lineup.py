"""Which seats learn, and which bots play the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from spillover.bots.builtin import find_bot
from spillover.errors import InputError, brief
from spillover.game import Game
from spillover.util.validation import whole_number

Seats = int | Sequence[int] | Literal["all"]
Opponents = str | Sequence[str] | None


@dataclass(frozen=True)
class Lineup:
    learners: tuple[int, ...]
    bots: dict[int, str]
    """By seat."""

    @classmethod
    def of(cls, game: Game, seat: Seats, opponents: Opponents) -> Self:
        if isinstance(seat, str) and seat == "all":
            seat = range(game.seats)
        given = seat if is_list(seat) else [seat]
        learners = tuple(whole_number("A seat", number, 0, game.seats - 1) for number in given)  # type: ignore[union-attr]
        if not learners or len(set(learners)) < len(learners):
            raise InputError(f"The learners' seats must be one or more, all different, not {brief(seat)}.")
        others = [number for number in range(game.seats) if number not in learners]
        if opponents is None:
            opponents = [game.fallback_bot] * len(others)
        elif not others:
            raise InputError("Every seat is a learner's, so there can be no opponents. Give the learners in `seat`.")
        names: list[Any] = list(opponents) if is_list(opponents) else [opponents] * len(others)
        if len(names) != len(others):
            raise InputError(f"Give one bot for all the other seats or a list of {len(others)}, not {len(names)}.")
        for name in names:
            if callable(name) or ":" in str(name):
                raise InputError(
                    "Opponents are built-in bots, given by name. To play against code of your own, make its seat a "
                    "learner too, with a list in `seat` of vector_env or parallel_env."
                )
            find_bot(game, name)
        return cls(learners, dict(zip(others, names, strict=True)))


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
