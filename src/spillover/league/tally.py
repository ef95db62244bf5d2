"""A contest's results on the seeds that everyone has finished, gathered by player."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from spillover.league.outcomes import Conduct, Stored
from spillover.league.schedule import Schedule
from spillover.league.store import Store
from spillover.league.terms import Contest, Fixture, League, Lineup, Seeds, Values


@dataclass
class Tally:
    """One player's results, or the background's at its own table."""

    scores: Values
    """Seeds by repeats by places."""

    others: Values
    """The same, for the sum of the scores at the table's other places."""

    own_measures: Values
    """Places by the columns of the measures: their means over the episodes in which it had that place."""

    conduct: list[Conduct] = field(default_factory=list)

    @property
    def by_seed(self) -> Values:
        return by_seed(self.scores)


def by_seed(values: Values) -> Values:
    """Episodes on one seed share its luck, so their mean counts as one observation."""
    means: Values = values.mean(axis=(1, 2))
    return means


def whole_seeds(store: Store, league: League) -> Seeds:
    """Only these are ranked, so that a limit on cost or time favours neither the cheap nor the quick."""
    schedule = Schedule(league, store)
    return schedule.seeds[~schedule.unfinished]


def tallies_of(store: Store, contest: Contest, seeds: Seeds) -> dict[str | None, Tally]:
    """None is the background. There must be at least one seed."""
    shape = len(seeds), contest.repeats, contest.seats
    tallies = {
        name: Tally(np.zeros(shape), np.zeros(shape), np.zeros((contest.seats, contest.measure_count)))
        for name in (None, *contest.players)
    }
    for lineup, stored in lineups_played(store, contest, seeds):
        rows, totals = np.searchsorted(seeds, stored.seeds), stored.scores.sum(axis=1)
        measures = stored.measures.sum(axis=0) / (len(seeds) * contest.repeats)
        for place, name in enumerate(lineup):
            if name is not None or lineup == contest.baseline:
                tallies[name].scores[rows, stored.repeats, place] = stored.scores[:, place]
                tallies[name].others[rows, stored.repeats, place] = totals - stored.scores[:, place]
                tallies[name].own_measures[place] += measures
        played = set(stored.seeds.tolist())
        for fixture, conduct in store.conduct(contest.label, lineup):
            if fixture.seed in played and fixture.repeat < contest.repeats:
                tallies[lineup[conduct.place]].conduct.append(conduct)
    return tallies


def lineups_played(store: Store, contest: Contest, seeds: Seeds) -> Iterator[tuple[Lineup, Stored]]:
    for lineup, plays in contest.lineups(seeds):
        yield lineup, store.episodes(contest, lineup, seeds[plays])


def fixture_of(contest: Contest, player: str, seed: int, repeat: int, place: int) -> Fixture:
    """The episode in which the player had that place."""
    lineup = next(lineup for lineup in contest.rounds[seed % len(contest.rounds)] if lineup[place] == player)
    return Fixture(contest.label, lineup, seed, repeat)
