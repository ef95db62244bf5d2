"""What a run would do, worked out before it spends anything."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from spillover.league.episodes import places_for
from spillover.league.plan import Plan
from spillover.league.purse import MARGIN, Purse
from spillover.league.schedule import Schedule
from spillover.league.terms import Fixture


@dataclass(frozen=True)
class Item:
    """One model in one game. A cost of NaN is unknown."""

    contest: str
    player: str
    calls: int
    cost: float
    measured: bool


@dataclass(frozen=True)
class Estimate:
    seeds: int
    episodes: int
    episodes_left: int
    items: list[Item]
    spent: float
    limit: float | None
    affordable_seeds: int
    """Of the plan's, those already played included."""

    spare_seeds: int
    """How many more than the plan's the budget would buy. Zero without a budget."""

    @property
    def calls(self) -> int:
        return sum(item.calls for item in self.items)

    @property
    def cost(self) -> float:
        return sum(item.cost for item in self.items)


def models_in(plan: Plan, fixture: Fixture) -> list[str]:
    entry = plan.entries[fixture.contest]
    seated = entry.seated(fixture, places_for(entry.game, entry.config, [fixture.seed])[0])
    return [entrant.name for entrant in seated if entrant.model]


def estimate(plan: Plan, schedule: Schedule, purse: Purse) -> Estimate:
    seatings, by_seed = Counter[tuple[str, str]](), np.zeros(len(schedule.seeds))
    for gap in schedule.gaps:
        if gap.kind == "model":
            typical = Fixture(gap.contest.label, gap.lineup, int(schedule.seeds[0]), gap.repeat)
            for name in models_in(plan, typical):
                seatings[typical.contest, name] += int(gap.missing.sum())
                by_seed[gap.missing] += purse.rates[typical.contest, name].for_episode()
    items = [
        Item(*key, seatings[key] * rate.turns, seatings[key] * rate.for_episode(), measured=rate.decisions > 0)
        for key, rate in purse.rates.items()
        if seatings[key]
    ]
    too_dear = np.zeros(len(by_seed), bool)
    if purse.limit is not None:
        too_dear = (by_seed > 0) & (purse.spent + by_seed.cumsum() + (MARGIN - 1) * by_seed > purse.limit)
    seeds = len(schedule.seeds)
    affordable = seeds - int(too_dear.sum())
    spare = _spare_seeds(plan, purse, float(by_seed.sum())) if affordable == seeds else 0
    return Estimate(
        seeds, schedule.episodes, schedule.episodes_left, items, purse.spent, purse.limit, affordable, spare
    )


def _spare_seeds(plan: Plan, purse: Purse, planned: float) -> int:
    if purse.limit is None:
        return 0
    first = Schedule(plan.league.model_copy(update={"numbers": 1}), None).fixtures(np.arange(1), "model")
    block = sum(purse.rates[at.contest, name].for_episode() for at in first for name in models_in(plan, at))
    return max(0, int((purse.limit - purse.spent - planned) / block - (MARGIN - 1))) if block else 0
