"""The kernel that steps environments. It is built once for each game and encoding, with their kernels compiled in."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spillover.bots.turn_kernels import Choose, ask_kernel, install_kernel, ticks_kernel
from spillover.game import Game
from spillover.kernels import Ints, Reals, Record, clear, copy_into, inlined, integer, kernel, real
from spillover.kernels.dice import scramble
from spillover.rl.threads import Shares, claim

SEED_BITS = 2**31 - 1  # every game takes these seeds
NO_LIMIT = 2**62
NOT_A_BOT = -1


class Settings(Record):
    """What all the environments of a batch share."""

    bot_parts = integer()  # of `seen`, for choosing actions: the bots' and the encoding's `decide`
    learner_parts = integer()  # for observations
    most_turns = integer()
    restart_at_once = integer()
    reward_unit = real()


class EpisodeSeries(Record):
    """One environment's series of episodes."""

    first_seed = integer()
    begun = integer()  # how many episodes
    seed = integer()
    over = integer()  # the next step begins an episode, and plays no turn

    # The episode of the latest step, which is not the present one after a restart in the same step.
    played_seed = integer()
    played_turns = integer()


@cache
def step_kernel(game: Game, choose: Choose, observe: Callable[..., None], decide: Callable[..., None]) -> Any:
    seats, ask, install, run_ticks = game.seats, ask_kernel(game, choose), install_kernel(game), ticks_kernel(game)
    reset, score = game.engine.reset, game.engine.score
    observe_table, observe_seat = game.engine.observe_table, game.engine.observe_seat

    @kernel
    def begin(series: EpisodeSeries, state: Any, params: Any) -> None:
        series.seed = scramble(series.first_seed, series.begun) & SEED_BITS if series.begun else series.first_seed
        series.begun += 1
        series.over = False
        reset(state, params, series.seed)

    @inlined
    def ask_bots(state: Any, seed: int, bots: Ints, parts: int, seen: Any, actions: Any) -> None:
        observe_table(state, seen, parts)
        for seat in range(seats):
            if bots[seat] != NOT_A_BOT:
                ask(state, seed, bots, seat, parts, seen, actions[seat])

    @inlined
    def ask_learners(state: Any, learners: Ints, parts: int, seen: Any, choices: Any, actions: Any) -> None:
        for learner in range(len(learners)):
            seat = learners[learner]
            observe_seat(state, seat, seen, parts)
            clear(actions[seat])
            decide(seen, choices[learner], actions[seat])

    @kernel
    def show(state: Any, learners: Ints, parts: int, seen: Any, blank: Any, observations: Any) -> None:
        observe_table(state, seen, parts)
        for learner in range(len(learners)):
            observe_seat(state, learners[learner], seen, parts)
            copy_into(observations[learner], blank)
            observe(seen, observations[learner])

    @kernel
    def step(
        thread: int,
        boxed_seen: Any,
        actions: Any,
        shares: Shares,
        boxed_settings: Any,
        boxed_params: Any,
        boxed_blank: Any,
        bots: Ints,
        learners: Ints,
        all_series: Any,
        states: Any,
        choices: Any,
        observations: Any,
        final_observations: Any,
        rewards: Reals,
        scores: Reals,
        terminated: Ints,
        truncated: Ints,
    ) -> None:
        # Numba takes an array of one record from Python several times faster than it takes the record.
        seen, settings, params, blank = boxed_seen[0], boxed_settings[0], boxed_params[0], boxed_blank[0]
        env, stop = claim(shares, thread)
        while env < stop:
            series, state = all_series[env], states[env]
            if series.over:
                begin(series, state, params)
                for learner in range(len(learners)):
                    rewards[env, learner] = scores[env, learner] = 0
            else:
                for learner in range(len(learners)):  # the first reward includes any score that a game starts with
                    scores[env, learner] = score(state, learners[learner]) if state.turn else 0
                ask_bots(state, series.seed, bots, settings.bot_parts, seen, actions)
                ask_learners(state, learners, settings.bot_parts, seen, choices[env], actions)
                install(state, actions)
                run_ticks(state)
                for learner in range(len(learners)):
                    before, scores[env, learner] = scores[env, learner], score(state, learners[learner])
                    rewards[env, learner] = (scores[env, learner] - before) / settings.reward_unit
            terminated[env], truncated[env] = state.done != 0, state.turn >= settings.most_turns
            series.over = terminated[env] or truncated[env]
            series.played_seed, series.played_turns = series.seed, state.turn
            if series.over and settings.restart_at_once:
                show(state, learners, settings.learner_parts, seen, blank, final_observations[env])
                begin(series, state, params)
            show(state, learners, settings.learner_parts, seen, blank, observations[env])
            env, stop = (env + 1, stop) if env + 1 < stop else claim(shares, thread)

    return step.entry  # type: ignore[attr-defined]
