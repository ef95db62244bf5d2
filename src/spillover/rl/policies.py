"""Asking the opponents that are functions."""

import numpy as np

from spillover.bots.builtin import BotPlayer
from spillover.bots.sides import Policy, Sides
from spillover.errors import InputError, brief
from spillover.rl.encoding import Choices, Encoder, Observations, PolicySeat, name_of


class Policies:
    """Each is called once a step, with a row for each of its seats in each environment."""

    def __init__(self, encoder: Encoder, sides: Sides) -> None:
        self._encoder, self._learners = encoder, len(sides.learners)
        groups: dict[int, tuple[Policy, list[int]]] = {}  # by identity, since a function need not be hashable
        for column, policy in enumerate(sides.policies.values(), self._learners):
            check_policy(policy)
            groups.setdefault(id(policy), (policy, []))[1].append(column)
        self._groups = list(groups.values())
        self.observations: Observations = np.empty((0, 0, 0), np.float32)
        """The latest, by environment and then by encoded seat."""

    def added_to(self, learners_choices: Choices) -> Choices:
        """The choices of all the encoded seats."""
        count, seats, size = self.observations.shape
        choices = np.empty((count, seats, len(self._encoder.encoding.choices)), np.int64)
        choices[:, : self._learners] = learners_choices
        for policy, columns in self._groups:
            rows = self.observations.take(columns, axis=1).reshape(-1, size)
            chosen = self._encoder.checked(policy(rows), (count * len(columns),), f"The actions of {name_of(policy)}")
            choices[:, columns] = chosen.reshape(count, len(columns), -1)
        return choices


def check_policy(policy: object) -> None:
    is_seat = isinstance(policy, PolicySeat | BotPlayer)
    if is_seat or not callable(policy):
        found = "a seat, which takes a view" if is_seat else brief(policy)
        raise InputError(f"A policy is a function from a batch of observations to a batch of actions, not {found}.")
