"""The searches behind ecos' `expert` and `blind`. Each prints what to put in the bot's module.

Each role is tuned by itself, among stewards in the standard variant, on seeds below 100,000. A role takes a few
minutes at most.
"""

import argparse
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spillover.bots.rollout import Rollouts
from spillover.bots.turn_kernels import Choose
from spillover.games.ecos import GAME
from spillover.games.ecos import constants as c
from spillover.games.ecos.bots import blind, steward
from spillover.games.ecos.bots.expert import Grazing, Hunting, Sowing, Tuning, husband
from spillover.games.ecos.config import Config
from spillover.games.ecos.records import Action, Seen
from spillover.kernels import Ints, inlined

Values = NDArray[np.float64]


class Search(NamedTuple):
    start: ArrayLike
    steps: ArrayLike  # each should cost a few hundredths of a point; 0 holds a value where it is
    pairs: int  # of episodes, in a round


EXPERT_SEARCHES = (
    Search(Sowing(168, 165, 212, 135, 95, 135, 215, 1.5), Sowing(8, 30, 8, 20, 12, 25, 20, 0.3), 250),
    Search(Grazing(46, 255, 230), Grazing(3, 10, 35), 100),
    Search(Hunting(281, 58, 38, 75, -55, 78, 15, 330, 290, 35), Hunting(4, 14, 16, 28, 8, 10, 30, 50, 40, 4), 1200),
)
# Any `herd` slows the grazers, and the least `spread` costs a predator its fastest steps, so zeros there stay zeros.
BLIND_SEARCHES = (
    Search(
        [[160, 150, 20, 1], [135, 230, 20, 3], [200, 210, 70, 3], [200, 210, 80, 3], [200, 210, 80, 3]],
        [[10, 30, 5, 0.3], [10, 25, 5, 0.3], [5, 20, 10, 0.2], [10, 40, 15, 0.5], [15, 40, 15, 0.5]],
        350,
    ),
    Search(
        [[240, 14, 40, 0], [200, 14, 0, 0], [190, 14, 0, 0], [200, 14, 0, 0], [220, 14, 0, 0]],
        [[10, 0, 5, 0], [20, 0, 15, 0], [20, 0, 10, 0], [25, 0, 15, 0], [25, 0, 15, 0]],
        150,
    ),
    Search(
        [[400, 330, 288, 0], [400, 330, 280, 0], [400, 300, 277, 0], [400, 250, 285, 0], [400, 200, 320, 35]],
        [[0, 50, 10, 0], [0, 50, 10, 0], [0, 40, 4, 0], [0, 60, 18, 0], [0, 50, 30, 5]],
        450,
    ),
)
ROUNDS, LEARNING_RATE = 20, 6.0
PARAMS = Config.resolve({"roleOffset": 0}).params()  # so that a seat's number is its species'


@inlined
def by_tuning(trial: tuple[int, Tuning], seat: int, seen: Seen, action: Action, dice: int) -> None:
    if seat == trial[0]:
        husband(seen, action, trial[1])
    else:
        steward(seen, action, dice)


@inlined
def by_schedule(trial: tuple[int, Ints], seat: int, seen: Seen, action: Action, dice: int) -> None:
    if seat == trial[0]:
        blind.follow_schedule(seen, action, trial[1])
    else:
        steward(seen, action, dice)


def score_of(choose: Choose, role: int, seed: int, settings: Any) -> float:
    """Of a seat with these settings among stewards."""
    return float(Rollouts(GAME, PARAMS, choose, (role, settings)).play(np.array([seed]))[0, role])


def climb(points: Callable[[Values, int], float], search: Search) -> Values:
    """Follow the slope of a noisy score, and give the mean of the later rounds.

    A meadow is chaotic, so many episodes of one trial tell less than one each of many trials. Every seed is played
    twice, a random step either side of the centre, and the slope is fitted to the differences.
    """
    random, centre, steps = np.random.default_rng(0), np.array(search.start, float), np.array(search.steps, float)
    centres = []
    for first_seed in range(0, ROUNDS * search.pairs, search.pairs):
        ways = random.standard_normal((search.pairs, *centre.shape)).clip(-2, 2) * (steps > 0)
        gains = [
            points(centre + way * steps, seed) - points(centre - way * steps, seed)
            for seed, way in enumerate(ways, first_seed)
        ]
        slope = np.linalg.lstsq(ways.reshape(search.pairs, -1), gains)[0].reshape(centre.shape) / np.std(gains)
        centre = centre + steps * (LEARNING_RATE * slope).clip(-1, 1)
        centres.append(centre)
    return np.asarray(np.mean(centres[ROUNDS // 3 :], axis=0))


def search_expert(role: int) -> None:
    def tuning_with(values: Values) -> Tuning:
        parts = [values if other == role else EXPERT_SEARCHES[other].start for other in range(c.SPECIES)]
        grass, grazers, predators = (np.array(part, float).tolist() for part in parts)
        return Tuning(Sowing(*grass), Grazing(*grazers), Hunting(*predators))

    best = climb(lambda values, seed: score_of(by_tuning, role, seed, tuning_with(values)), EXPERT_SEARCHES[role])
    print(tuning_with(best.round())[role], flush=True)


def search_blind(role: int) -> None:
    def schedules_with(values: Values) -> NDArray[np.int64]:
        schedules = np.array(blind.SCHEDULES)
        schedules[role] = values.round().clip(c.LOWEST[role], c.HIGHEST[role])
        return schedules

    best = climb(lambda values, seed: score_of(by_schedule, role, seed, schedules_with(values)), BLIND_SEARCHES[role])
    print(f"{schedules_with(best)[role].tolist()},  # {c.ROLES[role]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for the expert's tuning and for the blind schedules.")
    parser.add_argument("--only", choices=["expert", "blind"])
    parser.add_argument("--roles", nargs="+", choices=c.ROLES, default=c.ROLES)
    arguments = parser.parse_args()
    for bot, search in (("expert", search_expert), ("blind", search_blind)):
        for role in arguments.roles if arguments.only in (None, bot) else ():
            search(c.ROLES.index(role))


if __name__ == "__main__":
    main()
