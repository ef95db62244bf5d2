"""Who is better, how surely, and at whose cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spillover.errors import InputError
from spillover.intervals import Sample, mean_with_interval
from spillover.league.outcomes import Reference
from spillover.league.ranking import Ranking, best_first, ranking_of
from spillover.league.rows import Row, row_for
from spillover.league.scale import Scale, scale_of
from spillover.league.store import Store
from spillover.league.tally import Tally, tallies_of, whole_seeds
from spillover.league.terms import Contest, Fixture, League, Seeds, Values

REFERENCE_NAMES = {"idle": "doing nothing", "blind": "best blind policy", "fallback": "fallback", "expert": "expert"}


@dataclass
class Table:
    """Best first, and the unranked last."""

    rows: list[Row]
    ranking: Ranking
    by_seed: dict[str, Values]


@dataclass
class ContestStandings:
    contest: Contest
    table: Table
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
    failures: dict[Fixture, str]
    contests: list[ContestStandings] = field(default_factory=list)
    overall: Table | None = None

    def as_json(self) -> Any:
        rows = {contest.label: list[Any]() for contest in self.league.contests}
        rows |= {each.contest.label: [row.as_json() for row in each.table.rows] for each in self.contests}
        if len(rows) == 1:
            return next(iter(rows.values()))
        keys = "player", "rank", "mean", "low", "high", "caution", "episodes", "seeds", "not_separated"
        overall = [{key: row.as_json()[key] for key in keys} for row in self.overall.rows] if self.overall else None
        return {"overall": overall, "games": rows}


def standings_of(store: Store) -> Standings:
    league = store.league()
    planned = league.seeds()
    standings = Standings(league, whole_seeds(store, league), store.spent(), {})
    lineups = {(contest.label, lineup) for contest in league.contests for lineup, _ in contest.lineups(planned[:0])}
    for fixture, reason in store.failures().items():
        if fixture[:2] in lineups and fixture.seed in planned and fixture.seed not in standings.seeds:
            standings.failures[fixture] = reason
    if len(standings.seeds):
        standings.contests = [_of_contest(store, contest, standings.seeds) for contest in league.contests]
        standings.overall = _overall(standings.contests)
    return standings


def _of_contest(store: Store, contest: Contest, seeds: Seeds) -> ContestStandings:
    tallies, references = tallies_of(store, contest, seeds), store.references(contest)
    scale = scale_of(contest, references)
    usable = scale if isinstance(scale, Scale) else None
    rows = {name: row_for(contest, name, tallies[name], tallies[None], usable) for name in contest.players}
    by_seed = {name: tallies[name].by_seed for name in rows}
    table = _ranked(rows, by_seed, {name for name, row in rows.items() if row.can_be_ranked})
    shown = {
        name: _reference_row(contest, name, references[name], usable) for name in REFERENCE_NAMES if name in references
    }
    return ContestStandings(contest, table, shown, scale, tallies)


def _ranked(rows: Mapping[str, Row], by_seed: dict[str, Values], eligible: set[str]) -> Table:
    ranking = ranking_of({name: by_seed[name] for name in eligible})
    for name in eligible:
        rows[name].rank, rows[name].not_separated = ranking.rank(name), ranking.not_separated(name)
    rest = best_first({name: values for name, values in by_seed.items() if name not in eligible})
    return Table([rows[name] for name in ranking.order + rest], ranking, by_seed)


def _reference_row(contest: Contest, name: str, reference: Reference, scale: Scale | None) -> Row:
    label = REFERENCE_NAMES[name] + ("" if reference.bot == name else f" ({reference.bot})")
    episodes = len(reference.scores) if contest.format == "selfplay" else reference.scores.size
    row = Row(label, Sample.of(reference.scores.mean(axis=1)), episodes)
    row.normalised = mean_with_interval(scale.normalised(reference.scores)) if scale else None
    if contest.places_are_roles:
        row.roles = dict(zip(contest.place_names, map(mean_with_interval, reference.scores.T), strict=True))
    return row


def _overall(contests: list[ContestStandings]) -> Table | None:
    """For those who play every game, if there are several and each has a scale."""
    scales = [each.scale for each in contests if isinstance(each.scale, Scale)]
    players = [name for name in contests[0].contest.players if all(name in each.tallies for each in contests)]
    if len(scales) < max(2, len(contests)) or not players:
        return None
    by_seed, rows, eligible = {}, {}, set()
    for name in players:
        by_game = [
            scale.bounded(each.tallies[name].scores.mean(axis=1)) for scale, each in zip(scales, contests, strict=True)
        ]
        own_rows = [row for each in contests for row in each.table.rows if row.player == name]
        by_seed[name] = np.mean(by_game, axis=0)
        rows[name] = Row(name, Sample.of(by_seed[name]), sum(row.episodes for row in own_rows))
        if all(row.can_be_ranked for row in own_rows):
            eligible.add(name)
    return _ranked(rows, by_seed, eligible)


def compare(standings: Standings, first: str, second: str) -> list[dict[str, Any]]:
    """The first player's score less the second's, seed by seed, in each game that both play. It is not corrected."""
    if not standings.league.contests_of(first, second):
        raise InputError(f"'{first}' and '{second}' have no game in common.")
    if not standings.contests:
        raise InputError("No seed has been finished by every player yet.")
    tables = [(each.contest.label, each.table) for each in standings.contests]
    comparisons = []
    for label, table in tables + ([("overall", standings.overall)] if standings.overall else []):
        if first in table.by_seed and second in table.by_seed:
            difference = Sample.of(table.by_seed[first] - table.by_seed[second])
            mean, low, high = difference.interval()
            unranked = [row.player for row in table.rows if row.rank is None and row.player in (first, second)]
            tied = any(second in row.not_separated for row in table.rows if row.player == first)
            comparisons.append(
                {"game": label, "difference": mean, "low": low, "high": high, "seeds": difference.count}
                | {"separated": low is not None and high is not None and not low <= 0 <= high}
                | {"p": difference.p_value(), "detectable": difference.detectable(), "unranked": unranked}
                | {"tied_in_standings": tied}
            )
    return comparisons
