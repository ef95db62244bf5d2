"""One learner among opponents, as a Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from spillover.bots.sides import Opponents, Sides, is_list
from spillover.episode import Episode
from spillover.errors import InputError, brief
from spillover.match import Json
from spillover.rl.batch import METADATA, EnvBatch, first_of
from spillover.rl.encoding import Choices, Encoder, Observations
from spillover.util.validation import whole_number


class SingleEnv(gymnasium.Env[Observations, Choices]):
    metadata = METADATA

    def __init__(
        self,
        game: str,
        *,
        seat: int = 0,
        opponents: Opponents = None,
        encoding: str | None = None,
        variant: str | None = None,
        config: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        encoder = Encoder.resolve(game, variant, config, encoding)
        if isinstance(seat, str) or is_list(seat):
            raise InputError(
                f"The seat is one number here, not {brief(seat)}. For more, use vector_env or parallel_env."
            )
        sides = Sides.of(encoder.game, whole_number("The seat", seat, 0, encoder.game.seats - 1), opponents)
        self._batch = EnvBatch(encoder, sides, render_mode=render_mode)
        self._over = False
        self.metadata, self.render_mode = self._batch.metadata, render_mode
        self.observation_space, self.action_space = encoder.observation_space(), encoder.action_space()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observations, Json]:
        seeds = self._batch.seeds(seed)
        super().reset(seed=first_of(seeds))
        self._over = False
        return self._batch.reset(seeds)[0, 0], {"score": 0.0}

    def step(self, action: Choices) -> tuple[Observations, float, bool, bool, Json]:
        if self._over:
            raise InputError("The episode is over. Call reset() to begin the next.")
        outcome = self._batch.step(self._batch.encoder.checked(action)[None, None])
        self._over = outcome.terminated.item()
        return outcome.observations[0, 0], outcome.rewards.item(), self._over, False, {"score": outcome.scores.item()}

    def render(self) -> Any:
        return self._batch.frame(0)

    def episode(self) -> Episode:
        """The episode so far, to look into or to save as a replay."""
        return self._batch.episode(0)
