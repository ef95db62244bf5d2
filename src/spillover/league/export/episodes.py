"""A league's ranked episodes one at a time, under the numbers on which all its exports join."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from spillover.errors import InputError, unknown
from spillover.league.spec import Contest, Fixture, League, background_name
from spillover.league.standings.tally import whole_seeds
from spillover.league.store.database import Store
from spillover.match import Json

SEEDS_AT_ONCE = 2000


class Listed(NamedTuple):
    number: int
    contest: Contest
    fixture: Fixture
    places: list[int]
    """By seat."""

    scores: list[float]
    """By place, as is `baseline`: the scores at the background's own table."""

    baseline: list[float]
    measures: list[float]

    @property
    def names(self) -> list[str]:
        """By seat."""
        lineup, background = self.fixture.lineup, self.contest.background
        return [lineup[place] or background_name(background[seat].seat) for seat, place in enumerate(self.places)]

    @property
    def key(self) -> Json:
        fixture = self.fixture
        return {"episode": self.number, "game": fixture.contest, "seed": fixture.seed, "repeat": fixture.repeat}

    def as_json(self) -> Json:
        scores, columns = [self.scores[place] for place in self.places], self.contest.measure_columns()
        measures = {f"measure_{m.name}": self.measures[at.start] for m, at in columns if not m.by_place}
        return self.key | {"players": self.names, "scores": scores, "total_score": sum(self.scores)} | measures


def listed_episodes(store: Store, player: str | None = None, game: str | None = None) -> Iterator[Listed]:
    """All, or those in which the player sits, or those of the game. Each keeps its number."""
    league = store.league()
    check_filters(league, player, game)
    return (
        episode
        for episode in _all_episodes(store, league)
        if game in (None, episode.contest.label) and (player is None or player in episode.names)
    )


def check_filters(league: League, player: str | None, game: str | None) -> None:
    names = {
        contest.label: [*contest.players, *(background_name(profile.seat) for profile in contest.background)]
        for contest in league.contests
    }
    everyone = [name for in_game in names.values() for name in in_game]
    if player is not None and player not in everyone:
        raise unknown("player", player, everyone)
    if game is not None and player not in (None, *names[league.contest(game).label]):
        raise InputError(f"'{player}' skips '{game}'.")


def _all_episodes(store: Store, league: League) -> Iterator[Listed]:
    seeds, numbers = whole_seeds(store, league), count(1)
    for contest in league.contests:
        for lineup, plays in contest.lineups(seeds):
            for part in np.split(seeds[plays], range(SEEDS_AT_ONCE, plays.sum(), SEEDS_AT_ONCE)):
                stored = store.episodes(contest, lineup, part)
                baseline = store.episodes(contest, contest.baseline, part).scores  # in order, by seed and repeat
                baseline = baseline[np.searchsorted(part, stored.seeds) * contest.repeats + stored.repeats]
                columns = stored.seeds, stored.repeats, stored.places, stored.scores, baseline, stored.measures
                for seed, repeat, *values in zip(*(column.tolist() for column in columns), strict=True):
                    yield Listed(next(numbers), contest, Fixture(contest.label, lineup, seed, repeat), *values)
