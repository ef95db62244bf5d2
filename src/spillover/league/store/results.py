"""What comes back from playing. Scores and measures go by place."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spillover.league.spec import Seeds, Values

Places = NDArray[np.uint8]
"""Episodes by seats: the place that each seat has."""


class Scored(NamedTuple):
    """A row for each episode."""

    places: Places
    scores: Values
    measures: Values


class Stored(NamedTuple):
    """All the episodes of one lineup, by seed and then by repeat."""

    seeds: Seeds
    repeats: Seeds
    places: Places
    scores: Values
    measures: Values


class Conduct(NamedTuple):
    """How one seat came by its decisions in one episode. None is unknown."""

    place: int
    player: str
    decisions: int
    retried: int
    fallback: int
    corrected: int
    idle: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    served_by: str | None
    """The models that answered, as their server names them, one to a line."""

    problem: str | None
    """Why the fallback first had to play."""

    unsettled: float | None
    """The most that its calls which never returned can have cost."""

    @property
    def models(self) -> list[str]:
        return self.served_by.split("\n") if self.served_by else []


@dataclass(frozen=True)
class Played:
    """An episode with a model or a user's code in it."""

    scored: Scored
    conduct: list[Conduct]
    replay: bytes
    transcript: bytes


class AnswerKey(NamedTuple):
    """What a stored answer is the answer to."""

    turn: int
    seat: int
    is_retry: bool
    view: str
    """A digest, because a clock or another seat's chance can send the episode another way."""

    def __str__(self) -> str:
        return f"turn {self.turn}, seat {self.seat}, try {1 + self.is_retry}, view {self.view}"

    @classmethod
    def read(cls, text: str) -> "AnswerKey":
        turn, seat, attempt, view = (part.split()[1] for part in text.split(", "))
        return cls(int(turn), int(seat), attempt == "2", view)


class Reference(NamedTuple):
    bot: str
    scores: Values
    """Seeds by places."""
