"""The searches behind contagion's `expert` and `blind`. Each prints what to put in the bot's module.

They use seeds below 5,000 only. Each takes a few minutes at most.
"""

import argparse
import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, differential_evolution

from spillover.bots.rollout import Rollouts
from spillover.bots.turn_kernels import Choose
from spillover.games.contagion import GAME
from spillover.games.contagion import constants as c
from spillover.games.contagion.bots import blind
from spillover.games.contagion.bots.expert import Tuning, choose_by_price
from spillover.games.contagion.bots.simple import sentinel
from spillover.games.contagion.config import Config
from spillover.games.contagion.records import Action, Params, Seen, State
from spillover.games.contagion.setup import reset
from spillover.kernels import inlined

Integers = NDArray[np.int64]

TUNING_BOUNDS = Bounds(Tuning(5, 0, 0.1, 0.005, 0), Tuning(80, 1.5, 10, 0.05, 1))
HIGHEST_DIALS = [c.MAX_LOCKDOWN, c.MAX_TESTING, *[c.MAX_GATE] * c.SLOTS]
VARIANTS = ("standard", "fog", "commons")
RUNS = 6


@inlined
def by_tuning(trial: tuple[int, Tuning], seat: int, seen: Seen, action: Action, dice: int) -> None:
    if seat < trial[0]:
        choose_by_price(seen, action, trial[1])
    else:
        sentinel(seen, action, dice)


@inlined
def by_schedule(trial: tuple[int, Any], seat: int, seen: Seen, action: Action, dice: int) -> None:
    if seat < trial[0]:
        blind.set_dials(action, trial[1][seen.turn])
    else:
        sentinel(seen, action, dice)


def mean_score(choose: Choose, params: Params, seeds: Integers, settings: Any, players: int) -> float:
    """Of the first seats, which have these settings, among sentinels."""
    return float(Rollouts(GAME, params, choose, (players, settings)).play(seeds)[:, :players].mean())


tuning_score, schedule_score = partial(mean_score, by_tuning), partial(mean_score, by_schedule)


def params_of(variant: str, **config: object) -> Params:
    return Config.resolve(config, variant=variant).params()


def one_seed_per_scenario() -> Integers:
    """Without fog, the first seat meets only these: where the outbreak is from its region, and the strain's week."""
    state, params, seeds = State(), params_of("standard"), {}
    for seed in range(1000):
        reset(state, params, seed)
        seeds[(state.outbreak - state.position[0]) % c.REGIONS, state.strain_week] = seed
    return np.array([*seeds.values()])


def search_expert() -> None:
    """One tuning for all tables: chiefly among sentinels, but also in short and long games and among its own kind."""
    scenarios, foggy = one_seed_per_scenario(), np.arange(1000)
    tables = [  # weight, params, seeds, experts
        (1.0, params_of("standard", announceVariant=True), scenarios, 1),
        (1.0, params_of("standard"), scenarios, 1),
        (1.0, params_of("fog"), foggy, 1),
        (0.5, params_of("sprint"), scenarios, 1),
        (0.2, params_of("standard", weeks=6), scenarios, 1),
        (0.2, params_of("standard", weeks=40), scenarios, 1),
        (0.2, params_of("standard"), scenarios, c.REGIONS),
        (0.2, params_of("fog"), foggy[:200], c.REGIONS),
    ]

    def loss(values: NDArray[np.float64]) -> float:
        tuning = Tuning(*values.tolist())
        return -sum(weight * tuning_score(params, seeds, tuning, experts) for weight, params, seeds, experts in tables)

    best = differential_evolution(loss, TUNING_BOUNDS, maxiter=40, popsize=10, tol=0, polish=False, rng=0).x
    print(Tuning(*best.round(3).tolist()), flush=True)


class Stage(NamedTuple):
    seeds: Integers
    steps_a_week: int
    heat: float


def changed(schedule: Integers, random: np.random.Generator) -> Integers:
    """One dial a step up or down: for a week, for a run of weeks, or at the expense of another week."""
    weeks, dials = schedule.shape
    week, dial, step, kind = random.integers(weeks), random.integers(dials), random.choice([-1, 1]), random.random()
    other = schedule.copy()
    other[week : week + (random.integers(2, 6) if kind < 0.3 else 1), dial] += step
    if kind > 0.6:
        other[random.integers(weeks), random.integers(2) if dial < 2 else dial] -= step
    return other.clip(0, HIGHEST_DIALS)


def anneal(schedule: Integers, params: Params, stage: Stage, random: np.random.Generator) -> Integers:
    seeds, steps, heat = stage.seeds, stage.steps_a_week * len(schedule), stage.heat
    points = schedule_score(params, seeds, schedule, 1)
    for step in range(steps):
        other = changed(schedule, random)
        if np.array_equal(other, schedule):
            continue
        other_points = schedule_score(params, seeds, other, 1)
        if other_points > points + heat * (1 - step / steps) * math.log(random.random()):
            schedule, points = other, other_points
    return schedule


def search_schedule(variant: str, weeks: int, effort: float) -> None:
    """The best of several runs, polished. In fog a few bad epidemics weigh heavily, so polishing takes many seeds."""
    if variant != "standard":
        rough, fine = Stage(np.arange(400), 200, 15), Stage(np.arange(5000), 60, 1)
    else:
        rough, fine = Stage(one_seed_per_scenario(), 1000, 10), Stage(one_seed_per_scenario(), 1000, 2)
    rough, fine = (stage._replace(steps_a_week=math.ceil(stage.steps_a_week * effort)) for stage in (rough, fine))
    params, random = params_of(variant, weeks=weeks), np.random.default_rng(0)
    start = np.tile([2, c.MAX_TESTING, 0, 0, 0], (weeks, 1))
    drafts = [anneal(start, params, rough, random) for _ in range(math.ceil(RUNS * effort))]
    schedule = anneal(max(drafts, key=lambda one: schedule_score(params, fine.seeds, one, 1)), params, fine, random)
    points = schedule_score(params, fine.seeds, schedule, 1)
    words = ["".join(map(str, dial)).rstrip("0") or "0" for dial in schedule.T]
    print(f'{variant} {weeks}: "{" ".join(words)}",  # {points:.0f}', flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for the expert's tuning and for the blind schedules.")
    parser.add_argument("--only", choices=["expert", *VARIANTS], help="the expert, or one variant's schedules")
    parser.add_argument("--weeks", type=int, nargs="+", default=blind.LENGTHS.tolist(), help="the schedules' lengths")
    parser.add_argument("--effort", type=float, default=1, help="a factor on the schedules' runs and steps")
    arguments = parser.parse_args()
    if arguments.only in (None, "expert"):
        search_expert()
    for variant in VARIANTS:
        for weeks in arguments.weeks if arguments.only in (None, variant) else ():
            search_schedule(variant, weeks, arguments.effort)


if __name__ == "__main__":
    main()
