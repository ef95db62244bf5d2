"""Many episodes at once, as a Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from spillover.bots.batch import thread_count
from spillover.bots.sides import Opponents, Seats, Sides, is_list
from spillover.episode import Episode
from spillover.errors import InputError, unknown
from spillover.match import Json
from spillover.rl.batch import MOST_ENVS, EnvBatch, first_of
from spillover.rl.encoding import Choices, Encoder, Observations
from spillover.util.validation import whole_number

AUTORESET_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}

Array = NDArray[Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Choices, Array]):
    """`shape` is that of the rewards: the batch's learners in order, as `(num_envs,)` or `(num_envs, seats)`."""

    def __init__(self, batch: EnvBatch, shape: tuple[int, ...], mode: AutoresetMode, render_mode: str | None) -> None:
        self._batch, self._same_step, encoder = batch, mode is AutoresetMode.SAME_STEP, batch.encoder
        self._shape, self._observations_shape = shape, (*shape, encoder.size)
        self._choices_shape = -1, len(batch.sides.learners), len(encoder.encoding.choices)
        self._envs_an_episode = len(batch.sides.learners) if len(shape) == 1 else 1
        self.num_envs, self.render_mode = shape[0], render_mode
        self.metadata = batch.metadata | {"autoreset_mode": mode}
        self.single_observation_space = encoder.observation_space(*shape[1:])
        self.single_action_space = encoder.action_space(*shape[1:])
        self.single_state_space = encoder.state_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @cached_property
    def state_space(self) -> gymnasium.Space[Observations]:
        """Made on demand: its bounds take more memory than the environments do."""
        return batch_space(self.single_state_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Observations, Json]:
        if options and "reset_mask" in options:
            raise InputError("There is no `reset_mask` here: each episode restarts by itself, and reset() ends all.")
        seeds = self._batch.seeds(seed)
        super().reset(seed=first_of(seeds))
        return self._batch.reset(seeds).reshape(self._observations_shape), self._info(np.zeros(self._shape))

    def step(self, actions: Choices) -> tuple[Observations, Array, Array, Array, Json]:
        choices = self._batch.encoder.checked(actions, self._shape, "The actions")
        outcome = self._batch.step(choices.reshape(self._choices_shape))
        self._batch.forget_old_episodes()
        terminated, truncated = self._by_env(outcome.terminated), self._by_env(outcome.truncated)
        info = self._info(outcome.scores.reshape(self._shape))
        if self._same_step and (ended := terminated | truncated).any():
            final = outcome.final_observations.reshape(self._observations_shape).copy()
            final[~ended], final_scores = 0, np.zeros(self._shape)
            final_scores[ended], info["score"][ended] = info["score"][ended], 0
            info["final_obs"], info["_final_obs"] = final, ended
            info["final_info"], info["_final_info"] = {"score": final_scores, "_score": ended.copy()}, ended.copy()
        observations = outcome.observations.reshape(self._observations_shape)
        return observations, outcome.rewards.reshape(self._shape), terminated, truncated, info

    def state(self) -> Observations:
        """For a central critic, by environment: every seat's observation, and what the game hides."""
        return self._by_env(self._batch.state())

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        return tuple(self._batch.frame(*divmod(env, self._envs_an_episode)) for env in range(self.num_envs))

    def episode(self, index: int) -> Episode:
        """The episode that one environment played in the latest step: a finished one, if that step ended it."""
        index = whole_number("The environment's index", index, 0, self.num_envs - 1)
        return self._batch.episode(index // self._envs_an_episode)

    def close_extras(self, **options: Any) -> None:
        self._batch.close()

    def _by_env(self, by_episode: Array) -> Array:
        return by_episode if self._envs_an_episode == 1 else by_episode.repeat(self._envs_an_episode, axis=0)

    def _info(self, scores: Array) -> Json:
        return {"score": scores, "_score": np.ones(self.num_envs, np.bool_)}


def vector_env(
    game: str,
    num_envs: int = 1,
    *,
    threads: int | None = 1,
    seat: Seats = 0,
    split_seats: bool = False,
    opponents: Opponents = None,
    encoding: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    record: bool = False,
    render_mode: str | None = None,
) -> VectorEnv:
    """A Gymnasium vector environment, with one learner among opponents in each episode.

    If `seat` is a list or "all", each of those seats learns, and observations, actions and rewards have a second axis
    for them. With `split_seats` there is no such axis: each learning seat is one of the `num_envs` environments.
    `record` makes `episode(index)` work. `threads=None` takes one for each core.
    """
    encoder = Encoder.resolve(game, variant, config, encoding)
    num_envs = whole_number("num_envs", num_envs, 1, MOST_ENVS)
    mode = autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode
    if not isinstance(mode, str) or mode not in AUTORESET_MODES:
        raise unknown("autoreset mode", mode, AUTORESET_MODES)
    sides = Sides.of(encoder.game, seat, opponents)
    learners = len(sides.learners)
    if split_seats and num_envs % learners:
        raise InputError(
            f"With split_seats, each of an episode's {learners} learners is an environment, "
            f"so num_envs must be a multiple of {learners}, not {num_envs}."
        )
    batch = EnvBatch(
        encoder,
        sides,
        count=num_envs // learners if split_seats else num_envs,
        threads=thread_count(threads),
        most_turns=max_episode_steps,
        restart_at_once=AUTORESET_MODES[mode] is AutoresetMode.SAME_STEP,
        record=record,
        render_mode=render_mode,
    )
    seat_axis = (is_list(seat) or isinstance(seat, str)) and not split_seats
    return VectorEnv(batch, (num_envs, learners) if seat_axis else (num_envs,), AUTORESET_MODES[mode], render_mode)
