"""A contest's results on the seeds that count, gathered by player."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from spillover.league.spec import Contest, Fixture, League, Lineup, Seeds, Values
from spillover.league.store.database import Store
from spillover.league.store.results import Conduct, Stored
from spillover.league.store.schedule import Schedule


@dataclass
class Tally:
    """One player's results, or the background's at its own table."""

    scores: Values
    """Seeds by repeats by places. NaN at a place that it does not have on a seed, and on a seed that a failure left."""

    others: Values
    """The same, for the sum of the scores at the table's other places."""

    own_measures: Values
    """Places by the columns of the measures: their means over the episodes in which it had that place, or 0."""

    conduct: list[Conduct] = field(default_factory=list)

    @property
    def by_seed(self) -> Values:
        return by_seed(self.scores)

    @property
    def by_place(self) -> Values:
        """Seeds by places."""
        means: Values = self.scores.mean(axis=1)
        return means

    @property
    def seatings(self) -> NDArray[np.intp]:
        """By place."""
        counts: NDArray[np.intp] = np.isfinite(self.scores).sum(axis=(0, 1))
        return counts

    @property
    def finished(self) -> NDArray[np.bool_]:
        """By seed."""
        return ~np.isnan(self.by_seed)


def by_seed(values: Values) -> Values:
    """Episodes on one seed share its luck, so their mean counts as one observation."""
    return mean_of_played(values, (1, 2))


def mean_of_played(values: Values, axis: int | tuple[int, ...]) -> Values:
    """NaN is left out, and is the mean of nothing."""
    with np.errstate(invalid="ignore"):
        means: Values = np.nansum(values, axis) / np.isfinite(values).sum(axis)
    return means


def whole_seeds(store: Store, league: League) -> Seeds:
    return seeds_and_failures(store, league)[0]


def seeds_and_failures(store: Store, league: League) -> tuple[Seeds, dict[Fixture, str]]:
    """The seeds that count, in ascending order, and the episodes that failed and have not been finished since.

    A seed counts once everyone has finished it, so that a limit on cost or time favours neither the cheap nor the
    quick. Nobody waits for a player who failed: it may fail on just the hard seeds, which would flatter all the rest.
    """
    schedule, reasons = Schedule(league, store), store.failures()
    failures = {fixture: reasons[fixture] for fixture in schedule.lacking(reasons)}
    failed, awaited = failures_by_player(league, failures), np.zeros(len(schedule.seeds), bool)
    for gap in schedule.gaps:
        if gap.lineup == gap.contest.baseline or any(name and name not in failed for name in gap.lineup):
            awaited |= gap.missing
    return np.sort(schedule.seeds[~awaited]), failures


def failures_by_player(league: League, failures: Iterable[Fixture]) -> Counter[str]:
    """An episode counts against all who sat at it. The background's own is every player's baseline."""
    return Counter(
        name
        for fixture in failures
        for name in {name for name in fixture.lineup if name} or league.contest(fixture.contest).players
    )


def tallies_of(store: Store, contest: Contest, seeds: Seeds) -> dict[str | None, Tally]:
    """None is the background, at the places that the players have. There must be at least one seed."""
    shape, places = (len(seeds), contest.repeats, contest.seats), contest.places_played(seeds)
    tallies = {
        name: Tally(np.full(shape, np.nan), np.full(shape, np.nan), np.zeros((contest.seats, contest.measure_count)))
        for name in (None, *contest.players)
    }
    for lineup, stored in lineups_played(store, contest, seeds):
        rows, totals = np.searchsorted(seeds, stored.seeds), stored.scores.sum(axis=1)
        for place, name in enumerate(lineup):
            if name is not None or lineup == contest.baseline:
                counted = places[rows, place]
                at = rows[counted], stored.repeats[counted], place
                tallies[name].scores[at] = stored.scores[counted, place]
                tallies[name].others[at] = (totals - stored.scores[:, place])[counted]
                tallies[name].own_measures[place] += stored.measures[counted].sum(axis=0)
        played = set(stored.seeds.tolist())
        for fixture, conduct in store.conduct(contest.label, lineup):
            if fixture.seed in played and fixture.repeat < contest.repeats:
                tallies[lineup[conduct.place]].conduct.append(conduct)
    for tally in tallies.values():
        tally.own_measures /= tally.seatings.clip(min=1)[:, None]
        tally.scores[(np.isnan(tally.scores) & places[:, None]).any(axis=(1, 2))] = np.nan
    return tallies


def lineups_played(store: Store, contest: Contest, seeds: Seeds) -> Iterator[tuple[Lineup, Stored]]:
    for lineup, plays in contest.lineups(seeds):
        yield lineup, store.episodes(contest, lineup, seeds[plays])


def fixture_of(contest: Contest, player: str, seed: int, repeat: int, place: int) -> Fixture:
    """The episode in which the player had that place."""
    lineup = next(lineup for lineup in contest.rounds[seed % len(contest.rounds)] if lineup[place] == player)
    return Fixture(contest.label, lineup, seed, repeat)
