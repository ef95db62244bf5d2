"""Between a learner's numbers and a game's views and replies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from spillover.bots.builtin import seen_in
from spillover.bots.sides import Policy
from spillover.config import BaseConfig
from spillover.engine import BaseSeen
from spillover.errors import InputError, brief, unknown
from spillover.games import find_game
from spillover.kernels import Record, kernel
from spillover.learning import Learning
from spillover.match import Json

Observations = NDArray[np.float32]
Choices = NDArray[np.int64]


class Encoder:
    """One of a game's encodings, under one config."""

    def __init__(self, game: str, config: BaseConfig, name: str | None) -> None:
        self.game, self.config = find_game(game), config
        self.learning: Learning = self.game.part("learning")
        if self.learning is None:
            raise InputError(f"There are no environments for {game}: {self.game.package} has no `learning` module.")
        default = self.learning.default_encoding(config) or next(iter(self.learning.encodings))
        self.name = default if name is None else name
        if not isinstance(self.name, str) or self.name not in self.learning.encodings:
            raise unknown(f"{game} encoding", name, self.learning.encodings)
        self.encoding = self.learning.encodings[self.name](config)
        self.size = _floats_in(type(self.encoding.blank))
        self.hidden_size = _floats_in(self.learning.hidden.features) if self.learning.hidden else 0
        self._limits = np.array(self.encoding.choices, np.int64)

    @classmethod
    def resolve(cls, game: str, variant: str | None, config: Mapping[str, Any] | None, name: str | None) -> "Encoder":
        return cls(game, find_game(game).config.resolve(config, variant=variant), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.game.name, self.config, self.name)

    def observation_space(self, *outer: int) -> spaces.Space[Observations]:
        low, high = self.encoding.bounds
        return spaces.Box(low, high, (*outer, self.size), np.float32)

    def state_space(self) -> spaces.Space[Observations]:
        a_seat = np.array([self.encoding.bounds] * self.size + [(-1, 1)] * self.hidden_size, np.float32)
        low, high = np.tile(a_seat.T, self.game.seats)
        return spaces.Box(low, high)

    def action_space(self, *outer: int) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete(np.tile(self.encoding.choices, (*outer, 1)))

    def checked(self, actions: Any, outer: tuple[int, ...] = (), what: str = "An action") -> Choices:
        """A copy of the actions that a kernel can trust, because it is in `action_space(*outer)`."""
        shape = (*outer, len(self._limits))
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError) as error:
            raise InputError(f"{what} must be an array of shape {shape}, not {brief(actions)} ({error}).") from None
        if given.shape != shape:
            raise InputError(f"{what} must be an array of shape {shape}, not {given.shape}: {brief(actions)}.")
        if given.dtype.kind not in "iu":
            found = "NaN" if given.dtype.kind == "f" and np.isnan(given).any() else given.dtype.name
            raise InputError(f"{what} must hold integers, not {found}.")
        chosen = given.astype(np.int64, order="C")
        if (position := _first_outside(chosen.reshape(-1, len(self._limits)), self._limits)) >= 0:
            index = [*map(int, np.unravel_index(position, shape))]
            highest = self.encoding.choices[index[-1]] - 1
            raise InputError(f"{what} must be from 0 to {highest} at {index}, not {given[tuple(index)]}.")
        return chosen

    def observation(self, seen: BaseSeen) -> Observations:
        observation = self.encoding.blank.copy()
        self.encoding.observe(seen, observation)
        return np.frombuffer(observation.raw.tobytes(), np.float32).copy()

    def reply(self, seen: BaseSeen, chosen: Any) -> Json:
        action = self.game.engine.action()
        self.encoding.decide(seen, chosen, action)
        return self.game.write_reply(seen, action)


def _floats_in(record: type[Record]) -> int:
    return record.dtype.itemsize // np.dtype(np.float32).itemsize


def name_of(policy: Policy) -> str:
    """What results and replays call it."""
    return str(getattr(policy, "__name__", type(policy).__name__))


@kernel
def _first_outside(actions: Choices, limits: Choices) -> int:
    """Its flat position, or -1. NumPy is slow on rows this short, and no other thread can work meanwhile."""
    for row in range(len(actions)):
        for column in range(len(limits)):
            if not 0 <= actions[row, column] < limits[column]:
                return row * len(limits) + column
    return -1


@dataclass(frozen=True)
class PolicySeat:
    encoder: Encoder
    policy: Callable[[Observations], ArrayLike]

    @property
    def __name__(self) -> str:
        return name_of(self.policy)

    def __call__(self, view: Json) -> Json:
        seen = seen_in(self.encoder.game, view)
        action = self.policy(self.encoder.observation(seen))
        return self.encoder.reply(seen, self.encoder.checked(action, what="The policy's action"))


def as_seat(
    game: str,
    policy: Callable[[Observations], ArrayLike],
    *,
    encoding: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
) -> Callable[[Json], Json]:
    """A function from an observation to an action, as a seat. The options are those that it was trained with."""
    if not callable(policy):
        raise InputError(f"A policy is a function from an observation to an action, not {brief(policy)}.")
    return PolicySeat(Encoder.resolve(game, variant, config, encoding), policy)
