"""Who is better, how surely, and at whose cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spillover.league.spec import Contest, Fixture, League, Seeds, Values
from spillover.league.standings.normalise import ANCHORS, Scale, by_role, scale_of
from spillover.league.standings.ranking import Ranking, best_first, ranking_of
from spillover.league.standings.rows import Row, row_for
from spillover.league.standings.social import SocialProfile, profiles_of
from spillover.league.standings.tally import Tally, failures_by_player, seeds_and_failures, tallies_of
from spillover.league.store.database import Store
from spillover.league.store.results import Reference
from spillover.util.intervals import Mean, Sample, Series, mean_with_interval

REFERENCE_NAMES = {"idle": "doing nothing", "blind": "best blind policy", "fallback": "fallback", "expert": "expert"}
OVERALL_KEYS = ("player", "rank", *Mean._fields, "caution", "episodes", "failed_episodes", "seeds", "not_separated")


@dataclass
class Leaderboard:
    """Best first, and the unranked last."""

    rows: list[Row]
    ranking: Ranking
    by_seed: dict[str, Series]

    @property
    def scored(self) -> list[Row]:
        """All but those who have failed on every seed."""
        return [row for row in self.rows if row.score.count]

    def row(self, player: str) -> Row:
        return next(row for row in self.rows if row.player == player)


@dataclass
class ContestStandings:
    contest: Contest
    leaderboard: Leaderboard
    references: dict[str, Row]
    scale: Scale | str
    """Or why there is none."""

    tallies: dict[str | None, Tally]


@dataclass
class Standings:
    league: League
    seeds: Seeds
    """Those that are ranked."""

    spent: float
    unsettled: float
    """The most that calls which never returned can have cost."""

    failures: dict[Fixture, str]
    contests: list[ContestStandings] = field(default_factory=list)
    overall: Leaderboard | None = None
    profiles: list[SocialProfile] = field(default_factory=list)

    def as_json(self) -> Any:
        rows = {contest.label: list[Any]() for contest in self.league.contests}
        rows |= {each.contest.label: [row.as_json() for row in each.leaderboard.rows] for each in self.contests}
        if suite := self.league.social:
            return {"profiles": [profile.as_json(suite) for profile in self.profiles], "games": rows}
        if len(rows) == 1:
            return next(iter(rows.values()))
        overall = self.overall and [{key: row.as_json()[key] for key in OVERALL_KEYS} for row in self.overall.rows]
        return {"overall": overall, "games": rows}


def standings_of(store: Store) -> Standings:
    league = store.league()
    seeds, failures = seeds_and_failures(store, league)
    standings = Standings(league, seeds, store.spent(), store.unsettled(), failures)
    if len(seeds):
        failed = failures_by_player(league, failures)
        standings.contests = [_of_contest(store, contest, seeds, failed) for contest in league.contests]
        standings.overall = _overall(standings.contests)
        tallies = {each.contest.label: each.tallies for each in standings.contests}
        standings.profiles = profiles_of(store, league, seeds, tallies, failed)
    return standings


def _of_contest(store: Store, contest: Contest, seeds: Seeds, failed: Mapping[str, int]) -> ContestStandings:
    tallies, references = tallies_of(store, contest, seeds), store.references(contest)

    def controls(anchor: str) -> Values:
        if doubles := contest.doubles_of(references[anchor].bot):
            return tallies[doubles[0]].by_place
        return np.where(contest.places_played(seeds), store.controls(contest, anchor, seeds), np.nan)

    scale = scale_of(contest, references, controls)
    usable = scale if isinstance(scale, Scale) else None
    rows = {
        name: row_for(contest, name, tallies[name], tallies[None], usable, failed[name]) for name in contest.players
    }
    by_seed = {name: Series(tallies[name].by_seed) for name in rows}
    leaderboard = _ranked(rows, by_seed, {name for name, row in rows.items() if row.can_be_ranked})
    shown = {
        name: _reference_row(contest, name, references[name], usable) for name in REFERENCE_NAMES if name in references
    }
    return ContestStandings(contest, leaderboard, shown, scale, tallies)


def _ranked(rows: Mapping[str, Row], by_seed: dict[str, Series], eligible: set[str]) -> Leaderboard:
    ranking = ranking_of({name: by_seed[name] for name in eligible})
    for name, rank in ranking.ranks().items():
        rows[name].rank, rows[name].not_separated = rank, ranking.not_separated(name)
    rest = best_first({name: series for name, series in by_seed.items() if name not in eligible})
    return Leaderboard([rows[name] for name in ranking.order + rest], ranking, by_seed)


def _reference_row(contest: Contest, name: str, reference: Reference, scale: Scale | None) -> Row:
    label = REFERENCE_NAMES[name] + ("" if reference.bot == name else f" ({reference.bot})")
    episodes = len(reference.scores) if contest.format == "selfplay" else reference.scores.size
    row = Row(label, Sample.of(reference.scores.mean(axis=1)), episodes)
    if scale and name in ANCHORS:
        row.normalised = Mean(*[100.0 * ANCHORS.index(name)] * 3)
    elif scale:  # it has played the first of the anchors' seeds
        on_its_seeds = Scale(scale.anchors, scale.anchors.scores[:, : len(reference.scores)])
        row.normalised = on_its_seeds.normalised(by_role(contest, reference.scores)).sample().interval()
    if contest.places_are_roles:
        row.roles = dict(zip(contest.place_names, map(mean_with_interval, reference.scores.T), strict=True))
    return row


def _overall(contests: list[ContestStandings]) -> Leaderboard | None:
    """For those who play every game, if there are several and each has a scale."""
    scaled = [(each, each.scale) for each in contests if isinstance(each.scale, Scale)]
    players = [name for name in contests[0].contest.players if all(name in each.tallies for each in contests)]
    if len(scaled) < max(2, len(contests)) or not players:
        return None
    by_seed, rows, eligible = {}, {}, set()
    for name in players:
        by_game = [scale.bounded(by_role(each.contest, each.tallies[name].by_place)) for each, scale in scaled]
        own_rows = [each.leaderboard.row(name) for each in contests]
        by_seed[name] = Series.mean_of(by_game)
        rows[name] = Row(name, by_seed[name].sample(), sum(row.episodes for row in own_rows), own_rows[0].failed)
        if all(row.can_be_ranked for row in own_rows):
            eligible.add(name)
    return _ranked(rows, by_seed, eligible)
