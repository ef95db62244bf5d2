"""The searches behind signals' `expert` and `blind`. Each prints what to put in the bot's module.

They use seeds below 1,000,000 only. Each takes a minute or two.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spillover.games.signals import GAME
from spillover.games.signals import constants as c
from spillover.games.signals.bots import follow_forecast
from spillover.games.signals.config import Config
from spillover.games.signals.expert import Tuning
from spillover.games.signals.records import DETECTORS, OWN_DETAIL, Action, Params, Seen, State
from spillover.games.signals.rules import reset
from spillover.games.signals.seen import observe_seat, observe_table
from spillover.kernels import kernel
from spillover.table_kernels import turn_kernel

Policy = Callable[[Seen, Action, Any], None]
Scorer = Callable[[Any, int, int], float]

SEED_LIMIT = 1_000_000
RING_COST = 40  # in cars, on top of those that the ring holds back
VARIANTS = [Config.resolve(variant=variant).params() for variant in Config.variants]

FIRST_TUNING = Tuning(0.93, 0.7, 0.17, 0.4, 2.0, 1.4, 3.0, 0.02, 0.7, 0.55, 0.9, 1.5)
TUNING_STEPS = Tuning(0.02, 0.3, 0.05, 0.15, 0.25, 0.25, 0.8, 0.04, 0.12, 0.15, 0.4, 0.4)
GENERATIONS, PAIRS, EPISODES = 60, 12, 8
play_turn = turn_kernel(GAME)


def scorer(policy: Policy, parts: int) -> Scorer:
    """`mean_cars(settings, first_seed, episodes)`: cars out over all variants, if every seat follows the policy."""

    @kernel
    def total(params: Params, first: int, episodes: int, settings: Any, state: State, seen: Seen, actions: Any) -> int:
        cars = 0
        for seed in range(first, first + episodes):
            reset(state, params, seed)
            while not state.done:
                observe_table(state, seen, parts)
                for seat in range(c.SEATS):
                    observe_seat(state, seat, seen, parts)
                    policy(seen, actions[seat], settings)
                play_turn(state, actions)
            cars += state.throughput - RING_COST * (state.ring != 0)
        return cars

    def mean_cars(settings: Any, first_seed: int, episodes: int) -> float:
        records = State(), Seen(), Action.array(c.SEATS)
        totals = [total(params, first_seed, episodes, settings, *records) for params in VARIANTS]
        return sum(totals) / len(totals) / episodes

    return mean_cars


def search_expert() -> None:
    """An evolution strategy. Each generation meets new seeds, so that it cannot fit their luck."""
    mean_cars, random = scorer(follow_forecast, DETECTORS | OWN_DETAIL), np.random.default_rng(0)
    centre: NDArray[np.float64] = np.array(FIRST_TUNING)
    weights = np.log(PAIRS + 0.5) - np.log(np.arange(1, PAIRS + 1))
    for generation in range(GENERATIONS):
        steps = random.standard_normal((PAIRS, len(centre))) * TUNING_STEPS * (1 - 0.6 * generation / GENERATIONS)
        trials, seed = centre + np.vstack([steps, -steps]), int(random.integers(SEED_LIMIT - EPISODES))
        cars = [mean_cars(Tuning(*trial.tolist()), seed, EPISODES) for trial in trials]
        centre = np.average(trials[np.argsort(cars)[: -PAIRS - 1 : -1]], axis=0, weights=weights)
    print(Tuning(*centre.round(2).tolist()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for the expert's tuning and for the blind plan.")
    parser.add_argument("--only", choices=["expert", "blind"])
    only = parser.parse_args().only
    if only != "blind":
        search_expert()


if __name__ == "__main__":
    main()
