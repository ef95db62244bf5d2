"""Several learners at one table, as a PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium import spaces

from spillover.bots.sides import Opponents, Seats, Sides
from spillover.episode import Episode
from spillover.errors import InputError, brief
from spillover.match import Json
from spillover.rl.batch import EnvBatch
from spillover.rl.encoding import Choices, Encoder, Observations


class ParallelEnv(pettingzoo.ParallelEnv[str, Observations, Choices]):  # type: ignore[misc]
    def __init__(self, batch: EnvBatch, render_mode: str | None) -> None:
        self._batch, encoder = batch, batch.encoder
        self.metadata, self.render_mode = batch.metadata | {"name": f"{encoder.game.name}_v0"}, render_mode
        self.possible_agents = [f"seat_{seat}" for seat in batch.sides.learners]
        self.agents: list[str] = []
        self.observation_spaces = {agent: encoder.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: encoder.action_space() for agent in self.possible_agents}
        self.state_space = encoder.state_space()

    def observation_space(self, agent: str) -> spaces.Space[Observations]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Choices]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Json | None = None
    ) -> tuple[dict[str, Observations], dict[str, Json]]:
        observations = self._batch.reset(self._batch.seeds(seed))[0]
        self.agents = list(self.possible_agents)
        return dict(zip(self.agents, observations, strict=True)), {agent: {"score": 0.0} for agent in self.agents}

    def step(
        self, actions: dict[str, Choices]
    ) -> tuple[dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]:
        agents = self.agents
        if not agents:
            raise InputError("No episode is under way. Call reset() to begin one.")
        outcome = self._batch.step(self._checked(actions)[None])
        terminated, truncated = outcome.terminated.item(), outcome.truncated.item()
        if terminated or truncated:
            self.agents = []
        observations, rewards, scores = outcome.observations[0], outcome.rewards.tolist()[0], outcome.scores.tolist()[0]
        return (
            {agent: observations[learner] for learner, agent in enumerate(agents)},
            dict(zip(agents, rewards, strict=True)),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: {"score": scores[learner]} for learner, agent in enumerate(agents)},
        )

    def state(self) -> Observations:
        """For a central critic: every seat's observation, opponents' included, and what the game hides."""
        state: Observations = self._batch.state()[0]
        return state

    def render(self) -> Any:
        return self._batch.frame(0)

    def episode(self) -> Episode:
        """The episode so far, to look into or to save as a replay."""
        return self._batch.episode(0)

    def _checked(self, actions: Mapping[str, Any]) -> Choices:
        if not isinstance(actions, Mapping) or actions.keys() != self.action_spaces.keys():
            given = list(actions) if isinstance(actions, Mapping) else actions
            raise InputError(f"A step takes a dict of actions for {', '.join(self.agents)}, not {brief(given)}.")
        encoder, rows = self._batch.encoder, [actions[agent] for agent in self.agents]
        if all(isinstance(row, np.ndarray) and row.dtype.kind == "i" for row in rows):
            try:
                return encoder.checked(rows, (len(rows),))
            except InputError:
                pass  # the slower check below names the seat
        return np.array([encoder.checked(actions[agent], what=f"The action of {agent}") for agent in self.agents])


def parallel_env(
    game: str,
    *,
    seat: Seats = "all",
    opponents: Opponents = None,
    encoding: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    max_episode_steps: int | None = None,
    render_mode: str | None = None,
) -> ParallelEnv:
    """A PettingZoo environment whose agents are the seats in `seat`, named `seat_0` and so on, among opponents."""
    encoder = Encoder.resolve(game, variant, config, encoding)
    sides = Sides.of(encoder.game, seat, opponents)
    return ParallelEnv(EnvBatch(encoder, sides, most_turns=max_episode_steps, render_mode=render_mode), render_mode)
