"""Many episodes at once, as a Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from spillover.bots.batch import thread_count
from spillover.bots.lineup import Lineup, Opponents, Seats, is_list
from spillover.episode import Episode
from spillover.errors import InputError, unknown
from spillover.match import Json
from spillover.rl.batch import EnvBatch
from spillover.rl.encoding import Choices, Encoder, Observations
from spillover.util.validation import whole_number

MOST_ENVS = 2**20
AUTORESET_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}

Array = NDArray[Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Choices, Array]):
    def __init__(
        self, batch: EnvBatch, num_envs: int, seat_axis: bool, mode: AutoresetMode, render_mode: str | None
    ) -> None:
        self._batch, self._same_step, encoder = batch, mode is AutoresetMode.SAME_STEP, batch.encoder
        seats = (len(batch.lineup.learners),) if seat_axis else ()
        self._shape = (num_envs, *seats)
        self._learners = np.s_[:] if seat_axis else np.s_[:, 0]
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = batch.metadata | {"autoreset_mode": mode}
        self.single_observation_space = encoder.observation_space(*seats)
        self.single_action_space = encoder.action_space(*seats)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Json | None = None
    ) -> tuple[Observations, Json]:
        if options and "reset_mask" in options:
            raise InputError("There is no `reset_mask` here: each episode restarts by itself, and reset() ends all.")
        seeds = self._batch.seeds(seed)
        super().reset(seed=None if seeds is None else int(seeds[0]))
        return self._batch.reset(seeds)[self._learners], self._info(np.zeros(self._shape))

    def step(self, actions: Choices) -> tuple[Observations, Array, Array, Array, Json]:
        choices = self._batch.encoder.checked(actions, self._shape, "The actions")
        outcome = self._batch.step(choices.reshape(self.num_envs, -1, choices.shape[-1]))
        self._batch.forget_old_episodes()
        learners = self._learners
        info = self._info(outcome.scores[learners])
        if self._same_step and (ended := outcome.terminated | outcome.truncated).any():
            outcome.final_observations[~ended] = 0
            final_scores = np.zeros(self._shape)
            final_scores[ended], info["score"][ended] = info["score"][ended], 0
            info["final_obs"], info["_final_obs"] = outcome.final_observations[learners], ended
            info["final_info"], info["_final_info"] = {"score": final_scores, "_score": ended.copy()}, ended.copy()
        return outcome.observations[learners], outcome.rewards[learners], outcome.terminated, outcome.truncated, info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self._batch.frame, range(self.num_envs))) if self.render_mode else None

    def episode(self, index: int) -> Episode:
        """The episode that one environment played in the latest step: a finished one, if that step ended it."""
        return self._batch.episode(index)

    def close_extras(self, **options: Any) -> None:
        self._batch.close()

    def _info(self, scores: Array) -> Json:
        return {"score": scores, "_score": np.ones(self.num_envs, np.bool_)}


def vector_env(
    game: str,
    num_envs: int = 1,
    *,
    threads: int | None = 1,
    seat: Seats = 0,
    opponents: Opponents = None,
    encoding: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    record: bool = False,
    render_mode: str | None = None,
) -> VectorEnv:
    """A Gymnasium vector environment, with one learner among bots in each episode.

    If `seat` is a list or "all", each of those seats learns, and observations, actions and rewards have a second axis
    for them. `record` makes `episode(index)` work. `threads=None` takes one for each core.
    """
    encoder = Encoder.resolve(game, variant, config, encoding)
    num_envs = whole_number("num_envs", num_envs, 1, MOST_ENVS)
    mode = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
    if not isinstance(mode, str) or mode not in AUTORESET_MODES:
        raise unknown("autoreset mode", mode, AUTORESET_MODES)
    batch = EnvBatch(
        encoder,
        Lineup.of(encoder.game, seat, opponents),
        count=num_envs,
        threads=min(thread_count(threads), num_envs),
        most_turns=max_episode_steps,
        restart_at_once=AUTORESET_MODES[mode] is AutoresetMode.SAME_STEP,
        record=record,
        render_mode=render_mode,
    )
    return VectorEnv(batch, num_envs, is_list(seat) or isinstance(seat, str), AUTORESET_MODES[mode], render_mode)
