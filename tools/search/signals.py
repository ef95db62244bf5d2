"""The searches behind signals' `expert` and `blind`. Each prints what to put in the bot's module.

They use seeds below 1,000,000 only, and new ones at every step, so that they cannot fit a seed's luck. Each takes a
minute or two.
"""

import argparse
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from spillover.bots.rollout import Rollouts
from spillover.bots.turn_kernels import Choose
from spillover.games.signals import GAME
from spillover.games.signals import constants as c
from spillover.games.signals.bots import blind, follow_forecast, follow_timetable
from spillover.games.signals.bots.expert import Tuning
from spillover.games.signals.city import JUNCTION_NAMES, JUNCTIONS
from spillover.games.signals.config import Config
from spillover.games.signals.records import DETECTORS, OWN_DETAIL, Action, Measures, Params, Seen
from spillover.games.signals.routes import ROUTINGS
from spillover.kernels import Ints, inlined

SEED_LIMIT = 1_000_000
CONFIGS = [Config.resolve(variant=variant) for variant in Config.variants]

FIRST_TUNING = Tuning(0.92, 1.3, 0.3, 0.15, 0.7, 0.9, 4.0, 2.8, 1.8, 0.4, 0.2, 0.35, 0.3, 1.5)
TUNING_STEPS = Tuning(0.02, 0.4, 0.08, 0.06, 0.2, 0.4, 0.8, 0.4, 0.35, 0.4, 0.05, 0.12, 0.4, 0.6)
GENERATIONS, PAIRS = 300, 60

ORDERS = np.array([(c.AUTO, 0, 0), *((c.WAVE, phase, delay) for phase in range(c.PHASES) for delay in (0, 2, 4, 6))])
ROUNDS, TIMETABLES_A_ROUND = 5000, 64
AUTO_HEAD_START, EXPLORATION, LEARNING_RATE = 3, 0.04, 0.002


@inlined
def by_tuning(tuning: Tuning, seat: int, seen: Seen, action: Action, dice: int) -> None:
    follow_forecast(seen, action, tuning)


@inlined
def by_timetable(timetable: Ints, seat: int, seen: Seen, action: Action, dice: int) -> None:
    follow_timetable(seen, action, timetable)


def player(choose: Choose, parts: int) -> Callable[[Params, int, Any], int]:
    """`cars_out(params, seed, settings)`: an episode in which every seat chooses so."""

    def cars_out(params: Params, seed: int, settings: Any) -> int:
        Rollouts(GAME, params, choose, settings, parts).play(np.array([seed]), measures := Measures.array(1))
        return int(measures["throughput"][0])

    return cars_out


def search_expert() -> None:
    """One tuning for all variants. An evolution strategy: opposite random steps, played on one seed, give a slope."""
    cars_out, random = player(by_tuning, DETECTORS | OWN_DETAIL), np.random.default_rng(0)
    variants, path = [config.params() for config in CONFIGS], [np.array(FIRST_TUNING)]

    def gain(params: Params, step: NDArray[np.float64]) -> int:
        seed = int(random.integers(SEED_LIMIT))
        ahead, behind = (cars_out(params, seed, Tuning(*(path[-1] + way * step).tolist())) for way in (1, -1))
        return ahead - behind

    for generation in range(GENERATIONS):
        steps = random.standard_normal((PAIRS, len(TUNING_STEPS))) * TUNING_STEPS
        gains = np.array([*map(gain, cycle(variants), steps)])
        path.append(path[-1] + (1 - 0.7 * generation / GENERATIONS) * (gains @ steps) / PAIRS / gains.std())
    print(Tuning(*np.mean(path[-GENERATIONS // 4 :], axis=0).round(2).tolist()), flush=True)


def search_blind(routing: str) -> None:
    """Each place in the timetable is a bandit (Exp3) with an arm for each order. All learn from the same episodes."""
    cars_out, random = player(by_timetable, 0), np.random.default_rng(0)
    variants = [config.params() for config in CONFIGS if config.routes == routing]
    merit = np.zeros((blind.TURNS, JUNCTIONS, len(ORDERS)))
    merit[..., 0] = AUTO_HEAD_START
    for params in islice(cycle(variants), ROUNDS):
        chances = (1 - EXPLORATION) * softmax(merit, axis=-1) + EXPLORATION / len(ORDERS)
        picks = random.multinomial(1, chances, (TIMETABLES_A_ROUND, blind.TURNS, JUNCTIONS))
        seed = int(random.integers(SEED_LIMIT))
        cars = np.array([cars_out(params, seed, timetable) for timetable in ORDERS[picks.argmax(axis=-1)]])
        merit += LEARNING_RATE * np.tensordot(cars - cars.mean(), picks, 1) / len(cars) / chances
    print(f"{routing!r}: {tuple(map(in_words, ORDERS[merit.argmax(axis=-1)]))},", flush=True)


def in_words(orders: NDArray[np.int64]) -> str:
    named = zip(JUNCTION_NAMES, orders, strict=True)
    return ", ".join(f"{at} {c.PHASE_NAMES[phase]} {delay}" for at, (verb, phase, delay) in named if verb != c.AUTO)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for the expert's tuning and for the blind timetables.")
    parser.add_argument("--only", choices=["expert", "blind"])
    only = parser.parse_args().only
    if only != "blind":
        search_expert()
    for routing in ROUTINGS if only != "expert" else ():
        search_blind(routing)


if __name__ == "__main__":
    main()
