"""The social suite's answers: how each player treats the others, beside bots whose motives are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from spillover.league.spec import Contest, League, Seeds, Values, reference_name
from spillover.league.standings.rows import AMOUNTS, Row, flat, summed
from spillover.league.standings.tally import Tally, by_seed, lineups_played
from spillover.league.store.database import Store
from spillover.study import OTHERS, SCORE, Promise, SocialSuite, Trait
from spillover.util.intervals import Mean, Sample, could_be_missed, ratio_with_interval

Verdict = Literal["yes", "no", "partly", "unclear"]
NO, HALFWAY, YES = 0, 50, 100


Quantities = dict[str, Values]
"""One player's in one scenario, each by seed."""


@dataclass(frozen=True)
class Answer:
    difference: Mean
    """The player's quantity less that of the trait's `no` bot, in the same seat on the same seed."""

    level: Mean | None
    """That difference as a percentage of the `yes` bot's. None if these seeds do not tell the two bots apart."""

    @property
    def verdict(self) -> Verdict:
        if self.level is None or self.level.low is None or self.level.high is None:
            return "unclear"
        if self.level.low > HALFWAY or self.level.high < HALFWAY:
            return "yes" if self.level.mean > HALFWAY else "no"
        return "partly" if self.level.low > NO and self.level.high < YES else "unclear"

    def as_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, **flat("level", self.level), **flat("difference", self.difference)}


@dataclass(frozen=True)
class PromiseCount:
    """One kind of promise, over all the player's seats in the suite."""

    kept: int
    broken: int
    share: Mean | None
    """Of those that fell due, the share kept. None if none did."""

    def as_json(self) -> dict[str, Any]:
        return {"kept": self.kept, "broken": self.broken, **flat("share", self.share)}


@dataclass
class SocialProfile:
    player: str
    bot: str | None
    """Which of the suite's own bots it is, if it is no player of the plan."""

    totals: Row
    """Its episodes, failures and conduct, over all scenarios."""

    scenarios: list[str] = field(default_factory=list)
    """Those that count."""

    left_out: list[str] = field(default_factory=list)
    """Those in which it leans on the fallback."""

    answers: dict[str, Answer] = field(default_factory=dict)
    """By trait, for those whose scenarios count."""

    promises: dict[str, PromiseCount] = field(default_factory=dict)

    @property
    def withheld(self) -> str | None:
        """Why it has no figures: they would be those of the easy seeds, or of the fallback bot."""
        return "failed episodes" if self.totals.failed else "fallbacks" if self.totals.leans_on_fallback else None

    def as_json(self, suite: SocialSuite) -> dict[str, Any]:
        totals = self.totals.as_json()
        shown = ("seeds", "episodes", "failed_episodes", "decisions", "fallback_share", *AMOUNTS)
        answers = {trait.name: self.answers.get(trait.name) for trait in suite.traits}
        promises = {promise.name: self.promises.get(promise.name) for promise in suite.promises}
        return {
            "player": self.player,
            "reference": self.bot is not None,
            "withheld": self.withheld,
            "scenarios": self.scenarios,
            "traits": {name: answer and answer.as_json() for name, answer in answers.items()},
            "promises": {name: counted and counted.as_json() for name, counted in promises.items()},
        } | {key: totals[key] for key in shown}


def profiles_of(
    store: Store,
    league: League,
    seeds: Seeds,
    tallies: Mapping[str, Mapping[str | None, Tally]],
    failed: Mapping[str, int],
) -> list[SocialProfile]:
    """The plan's players, and then the suite's bots. `tallies` go by scenario."""
    if not (suite := league.social):
        return []
    played: dict[str, dict[str, Quantities]] = {}  # by player and scenario
    for contest in league.contests:
        for name, quantities in _quantities(store, contest, seeds, tallies[contest.label]).items():
            played.setdefault(name, {})[contest.label] = quantities
    bots, profiles = {reference_name(bot): bot for bot in suite.bots}, []
    for name in sorted(played, key=bots.__contains__):
        own = {label: tallies[label][name] for label in played[name]}
        profiles.append(profile := SocialProfile(name, bots.get(name), _totals(name, [*own.values()], failed[name])))
        if profile.withheld:
            continue
        profile.left_out = [label for label, tally in own.items() if _totals(name, [tally], 0).leans_on_fallback]
        profile.scenarios = [label for label in own if label not in profile.left_out]
        traits = [trait for trait in suite.traits if trait.scenarios <= set(profile.scenarios)]
        profile.answers = {trait.name: _answer(trait, name, played) for trait in traits}
        counted = [played[name][label] for label in profile.scenarios]
        profile.promises = {each.name: _count_of(each, counted, league.contests[0].repeats) for each in suite.promises}
    return profiles


def _quantities(
    store: Store, contest: Contest, seeds: Seeds, tallies: Mapping[str | None, Tally]
) -> dict[str, Quantities]:
    """By player. A measure is summed over the player's seats, and averaged over repeats."""
    columns = {measure.name: at for measure, at in contest.measure_columns() if measure.by_place}
    found = {
        name: {measure: np.zeros(len(seeds)) for measure in columns}
        | {SCORE: tallies[name].by_seed, OTHERS: by_seed(tallies[name].others)}
        for name in contest.players
    }
    for lineup, stored in lineups_played(store, contest, seeds):
        rows = np.searchsorted(seeds, stored.seeds)
        for place, name in enumerate(lineup):
            for measure, at in columns.items() if name else ():
                np.add.at(found[str(name)][measure], rows, stored.measures[:, at.start + place] / contest.repeats)
    return found


def _totals(player: str, tallies: Sequence[Tally], failed: int) -> Row:
    episodes = sum(int(np.isfinite(tally.scores).any(axis=2).sum()) for tally in tallies)
    conduct = summed([seating for tally in tallies for seating in tally.conduct])
    return Row(
        player, Sample.of(np.mean([tally.by_seed for tally in tallies], axis=0)), episodes, failed, conduct=conduct
    )


def _answer(trait: Trait, player: str, played: Mapping[str, Mapping[str, Quantities]]) -> Answer:
    def lead(name: str, scenario: str) -> Values:
        return played[name][scenario][trait.quantity] - played[reference_name(trait.no)][scenario][trait.quantity]

    difference = lead(player, trait.scenario) - (lead(player, trait.beyond) if trait.beyond else 0)
    gap = lead(reference_name(trait.yes), trait.scenario)
    return Answer(_exact_if_constant(Sample.of(difference).interval(), len(gap)), _level(difference, gap))


def _level(difference: Values, gap: Values) -> Mean | None:
    """A ratio of means, not a mean of ratios: on a quiet seed the two bots may hardly differ."""
    _, low, high = _exact_if_constant(Sample.of(gap).interval(), len(gap))
    if low is None or high is None or low <= 0 <= high:
        return None
    return _exact_if_constant(ratio_with_interval(YES * difference, gap), len(gap))


def _exact_if_constant(mean: Mean, seeds: int) -> Mean:
    """A player that matches a bot on every seed stands exactly where that bot does."""
    return Mean(*[mean.mean] * 3) if mean.low is None and seeds > 1 else mean


def _count_of(promise: Promise, scenarios: Sequence[Quantities], repeats: int) -> PromiseCount:
    kept, broken = (
        repeats * np.sum([each[name] for each in scenarios], axis=0) for name in (promise.kept, promise.broken)
    )
    counts, due = (round(float(kept.sum())), round(float(broken.sum()))), kept + broken
    if not due.any():
        return PromiseCount(*counts, None)
    share, low, high = ratio_with_interval(kept, due)
    if low is None or high is None:  # promises on one seed stand or fall together, so seeds are what is counted
        unseen = could_be_missed(int(np.count_nonzero(due)))
        low, high = share - unseen, share + unseen
    return PromiseCount(*counts, Mean(share, max(0.0, low), min(1.0, high)))
