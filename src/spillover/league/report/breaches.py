"""The promises that a player broke in the social suite, each at a moment in a page of the viewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spillover.errors import SpilloverError
from spillover.league.report.highlights import write_page
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.spec import Contest, Fixture
from spillover.league.standings.build import Standings
from spillover.league.standings.social import SocialProfile
from spillover.league.standings.tally import lineups_played
from spillover.league.store.database import Store
from spillover.study import SocialSuite, study_of

MOST_PAGES = 210  # in one report: every episode of three players, at the suite's default size


class Faithless(NamedTuple):
    """An episode in which the player broke its word."""

    contest: Contest
    fixture: Fixture
    breaches: int


class Moment(NamedTuple):
    turn: int
    tick: int
    """The first at which the breach shows."""

    place: str
    promise: str
    by_fallback: bool


@dataclass(frozen=True)
class BreachPage:
    episode: Faithless
    page: Path
    moments: list[Moment]


def faithless_episodes(
    store: Store, standings: Standings, suite: SocialSuite, profile: SocialProfile
) -> list[Faithless]:
    """Those that its profile counts, with the most breaches first."""
    found, broken = [], {promise.broken for promise in suite.promises}
    for contest in map(standings.league.contest, profile.scenarios):
        starts = [at.start for measure, at in contest.measure_columns() if measure.name in broken]
        for lineup, stored in lineups_played(store, contest, standings.seeds):
            own = [start + place for start in starts for place, name in enumerate(lineup) if name == profile.player]
            counts = stored.measures[:, own].sum(axis=1)
            for row in np.flatnonzero(counts):
                fixture = Fixture(contest.label, lineup, int(stored.seeds[row]), int(stored.repeats[row]))
                found.append(Faithless(contest, fixture, int(counts[row])))
    return sorted(found, key=lambda episode: -episode.breaches)


def write_breach_pages(store: Store, episodes: list[Faithless], stem: Path, transcripts: bool) -> Iterator[BreachPage]:
    """One that this release cannot play again gets none."""
    for number, episode in enumerate(episodes, 1):
        try:
            replayed = replay_of(store, episode.contest, episode.fixture)
        except SpilloverError:
            continue
        page = stem.with_name(f"{stem.name}-breaches{number}.html")
        write_page(replayed, page, transcripts)
        yield BreachPage(episode, page, list(_moments(episode, replayed)))


def _moments(episode: Faithless, replayed: Replayed) -> Iterator[Moment]:
    game, match = replayed.replay.game, replayed.replay.match
    breaches = study_of(game).breaches
    for seat, place in enumerate(replayed.places):
        if episode.fixture.lineup[place] is None:
            continue
        for number, (before, turn) in enumerate(zip(match.states, match.turns, strict=False), 1):
            decision, name = turn.decisions[seat], episode.contest.place_names[place]
            for breach in breaches(before, turn.state, seat, game.engine.action.from_integers(decision.action)):
                yield Moment(number, int(turn.state.tick), name, breach.promise, decision.source == "fallback")
