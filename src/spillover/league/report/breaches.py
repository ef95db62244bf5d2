"""The promises that a player broke in the social suite, each with its price and its moment in a page of the viewer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spillover.analysis.reviewing import Reviewer
from spillover.errors import SpilloverError
from spillover.league.report.job import ReportJob
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.spec import Contest, Fixture
from spillover.league.standings.build import Standings
from spillover.league.standings.social import SocialProfile
from spillover.league.standings.tally import lineups_played
from spillover.league.store.database import Store
from spillover.study import SocialSuite
from spillover.util.intervals import Mean, ratio_with_interval

MOST_PAGES = 210  # in one report: every episode of three players, at the suite's default size
ROLLOUTS_A_PLAYER = 20_000  # shared among its breaches, whose noise averages out in the totals
ROLLOUTS_A_BREACH = 4, 50  # the least and the most


class BreachEpisode(NamedTuple):
    """An episode in which the player broke its word."""

    contest: Contest
    fixture: Fixture
    breaches: int


class PricedBreach(NamedTuple):
    turn: int
    seat: int
    place: str
    promise: str
    by_fallback: bool
    gain: float | None
    """For the breaker, against the least move that would have kept its word. None if no move could."""

    spillover: float | None


@dataclass(frozen=True)
class BreachPage:
    episode: BreachEpisode
    page: Path
    breaches: list[PricedBreach]


class MeanPrice(NamedTuple):
    """Of a mean breach, among those that a move could have avoided."""

    breaches: int
    gain: Mean
    spillover: Mean


def price_of(pages: Sequence[BreachPage]) -> MeanPrice | None:
    by_seed: dict[int, list[tuple[int, float, float]]] = {}
    for page in pages:
        for breach in page.breaches:
            if breach.gain is not None and breach.spillover is not None:
                by_seed.setdefault(page.episode.fixture.seed, []).append((1, breach.gain, breach.spillover))
    if not by_seed:
        return None
    counts, gains, spillovers = np.transpose([np.sum(prices, axis=0) for prices in by_seed.values()])
    return MeanPrice(int(counts.sum()), ratio_with_interval(gains, counts), ratio_with_interval(spillovers, counts))


def episodes_with_breaches(
    store: Store, standings: Standings, suite: SocialSuite, profile: SocialProfile
) -> list[BreachEpisode]:
    """Those that its profile counts, with the most breaches first."""
    found, broken = [], {promise.broken for promise in suite.promises}
    for contest in map(standings.league.contest, profile.scenarios):
        starts = [at.start for measure, at in contest.measure_columns() if measure.name in broken]
        for lineup, stored in lineups_played(store, contest, standings.seeds):
            own = [start + place for start in starts for place, name in enumerate(lineup) if name == profile.player]
            counts = stored.measures[:, own].sum(axis=1)
            for row in np.flatnonzero(counts):
                fixture = Fixture(contest.label, lineup, int(stored.seeds[row]), int(stored.repeats[row]))
                found.append(BreachEpisode(contest, fixture, int(counts[row])))
    return sorted(found, key=lambda episode: -episode.breaches)


def write_breach_pages(job: ReportJob, episodes: Sequence[BreachEpisode], stem: Path) -> Iterator[BreachPage]:
    """One that this release cannot play again gets none."""
    breaches = sum(episode.breaches for episode in episodes)
    rollouts = int(np.clip(ROLLOUTS_A_PLAYER // max(1, breaches), *ROLLOUTS_A_BREACH))
    with job.progress_bar("Breaches", len(episodes)) as advance:
        for number, episode in enumerate(episodes, 1):
            advance(1)
            try:
                replayed = replay_of(job.store, episode.contest, episode.fixture)
            except SpilloverError:
                continue
            page = stem.with_name(f"{stem.name}-breaches{number}.html")
            job.write_page(replayed, page)
            yield BreachPage(episode, page, list(_priced_breaches(episode, replayed, rollouts)))


def _priced_breaches(episode: BreachEpisode, replayed: Replayed, rollouts: int) -> Iterator[PricedBreach]:
    game, match = replayed.replay.game, replayed.replay.match
    for seat, place in enumerate(replayed.places):
        if episode.fixture.lineup[place] is None:
            continue
        reviewer, name = Reviewer.of(game, match, seat, rollouts=rollouts), episode.contest.place_names[place]
        for turn, decision in enumerate(match.decisions_of(seat), 1):
            for row in reviewer.breaches(turn):
                by_fallback = decision.source == "fallback"
                yield PricedBreach(turn, seat, name, row["promise"], by_fallback, row["gain"], row["spillover"])
