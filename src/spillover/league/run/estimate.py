"""What a run would do, worked out before it spends anything."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from spillover.league.plan.resolve import Plan
from spillover.league.run.forecast import MARGIN, Forecast
from spillover.league.run.jobs import places_for
from spillover.league.spec import Fixture
from spillover.league.store.schedule import Schedule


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
    """With what is held for calls that never returned."""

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


def estimate(plan: Plan, schedule: Schedule, forecast: Forecast) -> Estimate:
    seatings, by_seed = Counter[tuple[str, str]](), np.zeros(len(schedule.seeds))
    for gap in schedule.gaps:
        if gap.kind == "model":
            typical = Fixture(gap.contest.label, gap.lineup, int(schedule.seeds[0]), gap.repeat)
            for name in models_in(plan, typical):
                seatings[typical.contest, name] += int(gap.missing.sum())
                by_seed[gap.missing] += forecast.rates[typical.contest, name].for_episode()
    items = [
        Item(*key, seatings[key] * rate.turns, seatings[key] * rate.for_episode(), rate.is_measured)
        for key, rate in forecast.rates.items()
        if seatings[key]
    ]
    account = forecast.account
    left = account.left - max((rate.headroom for rate in forecast.rates.values()), default=0)
    too_dear = (by_seed > 0) & (by_seed.cumsum() + (MARGIN - 1) * by_seed > left)
    seeds = len(schedule.seeds)
    affordable = seeds - int(too_dear.sum())
    has_spare = account.limit is not None and affordable == seeds
    spare = _seeds_for(left - float(by_seed.sum()), plan, forecast) if has_spare else 0
    spent = account.spent + account.kept
    return Estimate(seeds, schedule.episodes, schedule.episodes_left, items, spent, account.limit, affordable, spare)


def _seeds_for(dollars: float, plan: Plan, forecast: Forecast) -> int:
    first = Schedule(plan.league.model_copy(update={"numbers": 1}), None).fixtures(np.arange(1), "model")
    block = sum(forecast.rates[at.contest, name].for_episode() for at in first for name in models_in(plan, at))
    return max(0, int(dollars / block - (MARGIN - 1))) if block > 0 else 0
