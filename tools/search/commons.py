"""The searches behind contagion's social bots, and for a policy that beats them. Each prints what it found.

They tune on seeds below 1,000,000 only. Each takes a few minutes at most.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from spillover.bots.rollout import Rollouts
from spillover.games.contagion import GAME
from spillover.games.contagion import constants as c
from spillover.games.contagion.bots import cooperator, mercenary, patron, reciprocator, simple
from spillover.games.contagion.bots.costs import full_cost
from spillover.games.contagion.bots.outlook import (
    AMONG_SENTINELS,
    FOR_ITSELF,
    FOR_THE_TABLE,
    Outlook,
    follow,
)
from spillover.games.contagion.bots.patron import BARGAINING, Bargaining
from spillover.games.contagion.bots.reciprocator import EFFORT, TEMPER, Temper, fair_effort_now, shirked
from spillover.games.contagion.config import Config
from spillover.games.contagion.records import EARLIER_WEEKS, Action, Seen
from spillover.kernels import Ints, kernel

ROLES = ("cooperator", "freerider", "reciprocator", "mercenary", "patron", "sentinel", "challenger")
COOPERATOR, FREERIDER, RECIPROCATOR, MERCENARY, PATRON, SENTINEL, CHALLENGER = range(len(ROLES))
POPULATION, ELITE = 32, 8
CHECKING_SEEDS = range(500_000, 510_000)  # past those that any search draws

Merit = Callable[[Sequence[float], Sequence[float], range], float]
"""`merit(trial, usual, seeds)`, where `usual` is the centre of the search so far."""


class Cunning(NamedTuple):
    """What a challenger has besides an outlook of its own."""

    early: float = 1.0
    middle: float = 1.0
    late: float = 1.0
    last: float = 1.0
    """Factors on its threat, for each quarter of the episode."""

    testing_bonus: float = 0.0
    """What it would pay for a level of testing, for the clearer picture, in hundreds of credits."""

    allowance: float = math.inf
    """It never shirks more than this, as a reciprocator reckons it."""


class Settings(NamedTuple):
    """Passed as data, so that nothing is compiled twice."""

    kind: Outlook = FOR_THE_TABLE
    selfish: Outlook = FOR_ITSELF
    temper: Temper = TEMPER
    bargaining: Bargaining = BARGAINING
    challenger: Outlook = FOR_ITSELF
    cunning: Cunning = Cunning()


@kernel
def challenge(seen: Seen, action: Action, settings: Settings) -> None:
    cunning, least = settings.cunning, math.inf
    threat = follow(seen, action, settings.challenger)
    threat *= (cunning.early, cunning.middle, cunning.late, cunning.last)[4 * seen.turn // seen.weeks]
    needed = 0.0
    if cunning.allowance < math.inf:
        fair = fair_effort_now(seen, seen.place, settings.kind)
        used = shirked(seen, seen.place, EARLIER_WEEKS - 1, settings.temper, settings.kind)
        needed = fair - max(0.0, cunning.allowance - used)
    for lockdown in range(c.MAX_LOCKDOWN + 1):
        for testing in range(c.MAX_TESTING + 1):
            cost = full_cost(lockdown, testing, threat) - 100 * cunning.testing_bonus * testing
            if cost < least and EFFORT[lockdown, testing] >= needed:
                least, action.lockdown, action.testing = cost, lockdown, testing


@kernel
def choose(table: tuple[Ints, Settings], seat: int, seen: Seen, action: Action, dice: int) -> None:
    role, settings = table[0][seat], table[1]
    if role == COOPERATOR:
        cooperator.cooperate(seen, action, settings.kind)
    elif role == FREERIDER:
        follow(seen, action, settings.selfish)
    elif role == RECIPROCATOR:
        reciprocator.reciprocate(seen, action, settings.temper, settings.kind, settings.selfish)
    elif role == MERCENARY:
        mercenary.sell_effort(seen, action, settings.selfish)
    elif role == PATRON:
        patron.buy_effort(seen, action, settings.bargaining, settings.selfish)
    elif role == SENTINEL:
        simple.sentinel(seen, action, 0)
    else:
        challenge(seen, action, settings)


class Means(NamedTuple):
    first: float
    others: float

    @property
    def table(self) -> float:
        return (self.first + (c.REGIONS - 1) * self.others) / c.REGIONS


def means(first: int, others: int, settings: Settings, seeds: range) -> Means:
    """The mean score of one seat in a role, and of five in another."""
    roles = np.array([first] + [others] * (c.REGIONS - 1))
    scores = Rollouts(GAME, PARAMS, choose, (roles, settings)).play(np.array(seeds))
    return Means(scores[:, 0].mean(), scores[:, 1:].mean())


def best_of(merit: Merit, start: Sequence[float], rounds: int, episodes: int) -> list[float]:
    """The cross-entropy method, on numbers that are never negative. Each round has new seeds, so none is fitted."""
    random, centres = np.random.default_rng(0), [np.array(start)]
    widths = np.where(centres[0] > 0, 0.25 * centres[0], 0.1)
    for number in range(rounds):
        seeds, centre = range(number * episodes, (number + 1) * episodes), centres[-1]
        steps = widths * random.standard_normal((POPULATION // 2, len(centre)))
        trials = (centre + np.concatenate([steps, -steps])).clip(0).tolist()
        elite = np.array(sorted(trials, key=lambda trial: -merit(trial, centre.tolist(), seeds))[:ELITE])
        widths = 0.7 * widths + 0.3 * np.sqrt(np.mean((elite - centre) ** 2, axis=0))
        centres.append(elite.mean(axis=0))
    return [float(f"{value:.3g}") for value in np.mean(centres[-rounds // 4 :], axis=0)]


def search_cooperator(settings: Settings) -> Settings:
    def merit(trial: Sequence[float], usual: Sequence[float], seeds: range) -> float:
        return means(COOPERATOR, COOPERATOR, settings._replace(kind=Outlook(*trial)), seeds).table

    kind = Outlook(*best_of(merit, settings.kind, 24, 250))
    print(f"FOR_THE_TABLE = {kind}  # {merit(kind, kind, CHECKING_SEEDS):.0f}", flush=True)
    return settings._replace(kind=kind)


def search_freerider(settings: Settings) -> Settings:
    """The best reply both to cooperators and to free riders, who play as the search's centre does in each round."""

    def merit(trial: Sequence[float], usual: Sequence[float], seeds: range) -> float:
        tried = settings._replace(challenger=Outlook(*trial), selfish=Outlook(*usual))
        return sum(means(CHALLENGER, others, tried, seeds).first for others in (COOPERATOR, FREERIDER)) / 2

    selfish = Outlook(*best_of(merit, settings.selfish, 32, 300))
    print(f"FOR_ITSELF = {selfish}  # {merit(selfish, selfish, CHECKING_SEEDS):.0f}", flush=True)
    return settings._replace(selfish=selfish)


def search_expert(settings: Settings) -> Settings:
    """As in the other variants: chiefly among sentinels, but also among its own kind."""

    def merit(trial: Sequence[float], usual: Sequence[float], seeds: range) -> float:
        tried = settings._replace(selfish=Outlook(*trial))
        return (
            means(FREERIDER, SENTINEL, tried, seeds).first + 0.04 * means(FREERIDER, FREERIDER, tried, seeds[::4]).table
        )

    print(f"AMONG_SENTINELS = {Outlook(*best_of(merit, AMONG_SENTINELS, 20, 400))}", flush=True)
    return settings


def search_patron(settings: Settings) -> Settings:
    """The most for the patron, while the mercenaries gain too."""
    without_patron = cache(lambda seeds: means(FREERIDER, MERCENARY, settings, seeds))

    def gains(values: Sequence[float], seeds: range) -> Means:
        with_patron = means(PATRON, MERCENARY, settings._replace(bargaining=Bargaining(*values)), seeds)
        return Means(*np.subtract(with_patron, without_patron(seeds)))

    def merit(trial: Sequence[float], usual: Sequence[float], seeds: range) -> float:
        gain = gains(trial, seeds)
        return gain.first + c.REGIONS * min(0, gain.others)

    bargaining = Bargaining(*best_of(merit, settings.bargaining, 16, 400))
    gain = gains(bargaining, CHECKING_SEEDS)
    print(f"BARGAINING = {bargaining}  # {gain.first:+.0f}, and each mercenary {gain.others:+.0f}", flush=True)
    return settings._replace(bargaining=bargaining)


def search_challenger(settings: Settings, bot: int, others: int, cunning: Cunning) -> None:
    def merit(trial: Sequence[float], usual: Sequence[float], seeds: range) -> float:
        outlook, rest = trial[: len(Outlook._fields)], trial[len(Outlook._fields) :]
        return means(
            CHALLENGER, others, settings._replace(challenger=Outlook(*outlook), cunning=Cunning(*rest)), seeds
        ).first

    best = best_of(merit, [*settings.selfish, *filter(math.isfinite, cunning)], 20, 250)
    found, usual = merit(best, best, CHECKING_SEEDS), means(bot, others, settings, CHECKING_SEEDS).first
    print(f"Among {ROLES[others]}s, a {ROLES[bot]} makes {usual:.0f} and a challenger {found:.0f}: {best}", flush=True)


def search_challengers(settings: Settings) -> Settings:
    """A wider family than the bots', fitted to each company in turn."""
    search_challenger(settings, FREERIDER, COOPERATOR, Cunning())
    search_challenger(settings, FREERIDER, FREERIDER, Cunning())
    search_challenger(settings, RECIPROCATOR, RECIPROCATOR, Cunning(allowance=settings.temper.tolerance))
    return settings


SEARCHES = {
    "cooperator": search_cooperator,
    "freerider": search_freerider,
    "expert": search_expert,
    "patron": search_patron,
    "challengers": search_challengers,
}
PARAMS = Config.resolve(variant="commons").params()


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for the social bots' parameters, from where they stand.")
    parser.add_argument("--only", choices=SEARCHES, nargs="+", default=SEARCHES, help="each builds on those before")
    settings = Settings()
    for name in parser.parse_args().only:
        settings = SEARCHES[name](settings)


if __name__ == "__main__":
    main()
