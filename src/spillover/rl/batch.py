"""Any number of environments, stepped as arrays. Each kind of environment is a face on this."""

import operator
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spillover.bots.sides import Sides, is_list
from spillover.bots.turn_kernels import choice_kernel
from spillover.config import SEED_RANGE
from spillover.episode import Episode, episode_of
from spillover.errors import InputError, unknown
from spillover.kernels import Record
from spillover.match import Stop
from spillover.rl.encoding import Choices, Encoder, Observations
from spillover.rl.policies import Policies
from spillover.rl.recorder import Recorder
from spillover.rl.seat_kernels import hidden_kernel, observations_kernel, scores_kernel
from spillover.rl.step_kernel import NO_LIMIT, NOT_A_BOT, EpisodeSeries, Settings, step_kernel
from spillover.rl.threads import CACHE_LINE, Threads, shares_of
from spillover.util.raster import Pixels
from spillover.util.validation import limits_of, whole_number

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
MOST_ENVS = 2**20
NO_SEED = -1


class Outcome(NamedTuple):
    """New arrays, by environment and then by learner. The two flags are by environment alone."""

    observations: Observations
    final_observations: Observations
    """Not new: the next step writes over it. Only the rows of the episodes that restarted in this step hold."""

    rewards: NDArray[np.float64]
    scores: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]

    def of_first(self, seats: int) -> "Outcome":
        arrays: list[Any] = [each[:, :seats].copy() if each.ndim > 1 else each for each in self]
        return Outcome(*arrays)


class EnvBatch:
    def __init__(
        self,
        encoder: Encoder,
        sides: Sides,
        *,
        count: int = 1,
        threads: int = 1,
        most_turns: int | None = None,
        restart_at_once: bool = False,
        record: bool = True,
        render_mode: str | None = None,
    ) -> None:
        game, engine = encoder.game, encoder.game.engine
        modes = ["ansi", "rgb_array"] if encoder.learning.picture else ["ansi"]
        if render_mode is not None and render_mode not in modes:
            raise unknown(f"{game.name} render mode", render_mode, modes)
        self.metadata = METADATA | {"render_modes": modes}
        self.encoder, self.sides, self._render_mode = encoder, sides, render_mode
        bots_read = (game.bots[name].reads for name in sides.bots.values())
        self._settings = Settings(
            bot_parts=reduce(operator.or_, bots_read, encoder.encoding.decide_reads),
            learner_parts=encoder.encoding.reads,
            most_turns=NO_LIMIT if most_turns is None else whole_number("max_episode_steps", most_turns, 1, NO_LIMIT),
            restart_at_once=restart_at_once,
            reward_unit=encoder.learning.reward_unit,
        )
        bots = np.full(game.seats, NOT_A_BOT)
        bots[list(sides.bots)] = [list(game.bots).index(name) for name in sides.bots.values()]
        boxed = (np.array([record.raw]) for record in (self._settings, encoder.config.params(), encoder.encoding.blank))
        self._fixed = *boxed, bots, np.array(sides.encoded, np.int64)
        self._shape = count, len(sides.encoded)
        self._policies = Policies(encoder, sides) if sides.policies else None
        self._seated = frozenset(sides.bots.values())
        self._series, self._states = EpisodeSeries.array(count), engine.state.array(count)
        threads = min(threads, count)
        self._shares = shares_of(count, threads)
        self._scratch_by_thread = [
            (thread, _scratch(engine.seen, 1), _scratch(engine.action, game.seats)) for thread in range(threads)
        ]
        # Kept: given two new ones at each step, glibc hands both back to the system and faults every page in again.
        self._final = np.empty((*self._shape, encoder.size), np.float32) if restart_at_once else None
        self._started = False
        self._recorder = Recorder(encoder, sides) if record or render_mode == "ansi" else None
        self._threads = Threads()

    def seeds(self, seed: int | Sequence[int | None] | None) -> NDArray[np.int64]:
        """Each environment's first seed, checked: one from a list, or counting up from a number, or NO_SEED."""
        count, highest = len(self._series), limits_of(type(self.encoder.config), "seed")[1] or SEED_RANGE[1]
        if seed is None:
            return np.full(count, NO_SEED)
        if not is_list(seed):
            return whole_number("The seed", seed, 0, highest - (count - 1)) + np.arange(count)
        given: Any = seed
        seeds = [NO_SEED if each is None else whole_number("A seed", each, 0, highest) for each in given]
        if len(seeds) != count:
            raise InputError(f"A list of seeds needs one for each episode under way: {count}, not {len(seeds)}.")
        return np.array(seeds)

    def reset(self, seeds: NDArray[np.int64]) -> Observations:
        """Begin an episode everywhere: with these seeds or, for NO_SEED, with the next of the environment's series."""
        if not self._started and NO_SEED in seeds:
            config = self.encoder.config
            defaults = self.seeds(config.seed if "seed" in config.model_fields_set else secrets.randbits(30))
            seeds = np.where(seeds == NO_SEED, defaults, seeds)
        seeded = seeds != NO_SEED
        self._series["first_seed"][seeded], self._series["begun"][seeded] = seeds[seeded], 0
        self._series["over"] = True
        observations = self._advance(np.empty((0, 0, 0), np.int64)).observations
        self._started = True
        if self._recorder:
            self._recorder.keep_last(0)
        return observations

    def step(self, choices: Choices) -> Outcome:
        """Play a turn, or begin an episode where the last one is over. The choices must have been checked."""
        self.check_started()
        if self._policies:
            choices = self._policies.added_to(choices)
        if self._recorder:
            self._recorder.add(choices)
        return self._advance(choices)

    def state(self) -> Observations:
        """By environment: for each seat, whoever plays it, its observation and then what the game hides from it."""
        self.check_started()
        encoder, encoding, hidden = self.encoder, self.encoder.encoding, self.encoder.learning.hidden
        shape = len(self._series), encoder.game.seats
        numbers = np.empty((*shape, encoder.size), np.float32)
        self._threads.run(
            observations_kernel(encoder.game, encoding.observe),
            [(thread, seen) for thread, seen, _ in self._scratch_by_thread],
            self._shares.copy(),
            encoding.reads,
            np.array([encoding.blank.raw]),
            self._states,
            np.ndarray(shape, encoding.blank.dtype, numbers),
        )
        if hidden:
            revealed = np.zeros((*shape, encoder.hidden_size), np.float32)
            hidden_kernel(encoder.game, hidden.reveal)(self._states, np.ndarray(shape, hidden.features.dtype, revealed))
            numbers = np.concatenate([numbers, revealed], axis=2)
        return numbers.reshape(len(numbers), -1)

    def scores(self) -> NDArray[np.float64]:
        """By environment and then by seat, whoever plays it."""
        scores = np.empty((len(self._series), self.encoder.game.seats))
        scores_kernel(self.encoder.game)(self._states, scores)
        return scores

    def forget_old_episodes(self) -> None:
        if self._recorder:
            self._recorder.keep_last(int(self._series["played_turns"].max()))

    def episode(self, env: int) -> Episode:
        self.check_started()
        if self._recorder is None:
            raise InputError("This environment keeps no episodes. Make it with record=True.")
        series = EpisodeSeries(self._series[env])
        match = self._recorder.match(env, series.played_seed, series.played_turns)
        if series.played_turns >= self._settings.most_turns and not match.done:
            match = replace(match, stop=Stop(self.encoder.game.stop_endings[0], "max_episode_steps"))
        return episode_of(self.encoder.game, match)

    def frame(self, env: int, learner: int = 0) -> str | Pixels | None:
        if self._render_mode is None:
            return None
        self.check_started()
        game, picture = self.encoder.game, self.encoder.learning.picture
        state = game.engine.state(self._states[env])
        if self._render_mode == "rgb_array":
            assert picture
            return picture(state)
        assert self._recorder
        match = self._recorder.match(env, EpisodeSeries(self._series[env]).seed, state.turn)
        return game.briefing.describe(game.view(match, self.sides.learners[learner]))

    def check_started(self) -> None:
        if not self._started:
            raise InputError("No episode has begun. Call reset() first.")

    def close(self) -> None:
        self._threads.close()

    def _advance(self, choices: Choices) -> Outcome:
        encoder, encoding = self.encoder, self.encoder.encoding
        count, shape = len(self._series), self._shape
        observations = np.empty((*shape, encoder.size), np.float32)
        final = observations if self._final is None else self._final
        numbers = np.empty(shape), np.empty(shape), np.empty(count, np.bool_), np.empty(count, np.bool_)
        self._threads.run(
            step_kernel(encoder.game, choice_kernel(encoder.game, self._seated), encoding.observe, encoding.decide),
            self._scratch_by_thread,
            self._shares.copy(),
            *self._fixed,
            self._series,
            self._states,
            choices,
            np.ndarray(shape, encoding.blank.dtype, observations),
            np.ndarray(shape, encoding.blank.dtype, final),
            *numbers,
        )
        outcome = Outcome(observations, final, *numbers)
        if not self._policies:
            return outcome
        self._policies.observations = observations
        return outcome.of_first(len(self.sides.learners))


def first_of(seeds: NDArray[np.int64]) -> int | None:
    """For Gymnasium's own generator, which no game uses."""
    return None if seeds[0] == NO_SEED else int(seeds[0])


def _scratch(kind: type[Record], count: int) -> NDArray[np.void]:
    """Records for one thread, with room behind them so that no other thread's are on the same cache line."""
    return kind.array(count + 1 + CACHE_LINE // kind.dtype.itemsize)[:count]
