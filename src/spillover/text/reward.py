"""What one reply earns: its advantage over the reference bot's move, over the whole rest of the episode."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from spillover.analysis.futures import (
    Action,
    Difference,
    Futures,
    Scores,
    bots_playing_on,
    reference_for,
    stakes_of,
    with_action,
)
from spillover.analysis.reviewing import MOST_ROLLOUTS
from spillover.bots.builtin import bot_decision
from spillover.config import BaseConfig
from spillover.errors import InputError, brief
from spillover.game import Game
from spillover.match import AnyMatch
from spillover.study import study_of
from spillover.util.validation import whole_number

INVALID = -2.0  # every valid reply earns more than -1
SHARE_OF_A_REVIEWS_ROLLOUTS = 0.2  # training averages over many replies, and grades far more of them


@dataclass(frozen=True)
class Grading:
    """All that a reward depends on, besides the position and the move."""

    reference: str
    rollouts: int
    care: float
    stakes: float

    @classmethod
    def of(cls, game: Game, config: BaseConfig, reference: str | None, rollouts: int | None, care: float) -> Self:
        if isinstance(care, bool) or not isinstance(care, int | float | np.floating) or not math.isfinite(care):
            raise InputError(f"`care` is a share of the others' gain, such as 0.5, not {brief(care)}.")
        if rollouts is None:
            rollouts = math.ceil(SHARE_OF_A_REVIEWS_ROLLOUTS * study_of(game).rollouts(config))
        count = whole_number("The number of rollouts", rollouts, 1, MOST_ROLLOUTS)
        return cls(reference_for(game, config, reference), count, float(care), stakes_of(game, config))


@dataclass(frozen=True)
class Position:
    """One seat's turn, with the other seats' moves settled. `actions` has anything in the seat's own place."""

    game: Game
    match: AnyMatch
    seat: int
    actions: Sequence[Action]
    grading: Grading

    def advantage(self, action: Action) -> Difference:
        scores = self._scores_of_reference if action == self._reference else self._scores_after(action)
        return Difference.of(scores - self._scores_of_reference, self.seat)

    def reward(self, advantage: Difference, after: AnyMatch) -> float:
        """An ordinary move earns about its advantage as a share of the stakes. A large one is held within a cap.

        A collapse is charged the cap for each turn that it saves, which is more than playing on could have cost.
        """
        turns_left = study_of(self.game).turns_left
        cap = 1 / max(1, turns_left(self.match.opening))
        share = (advantage.own + self.grading.care * advantage.others) / self.grading.stakes
        return cap * (share / (cap + abs(share)) - (turns_left(after.state) if after.done else 0))

    @cached_property
    def _reference(self) -> Action:
        return bot_decision(self.game, self.grading.reference, self.match, self.seat).action

    @cached_property
    def _scores_of_reference(self) -> Scores:
        return self._scores_after(self._reference)

    def _scores_after(self, action: Action) -> Scores:
        turn = len(self.match.turns) + 1
        bots = bots_playing_on(self.game, self.match, turn, self.seat, self.grading.reference)
        futures = Futures(self.game, self.match, bots, self.grading.rollouts)
        return futures.after(with_action(self.actions, self.seat, action))
