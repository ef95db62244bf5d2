"""Where in the game a player loses its points, from quick reviews of some of its episodes, and its worst decisions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spillover.analysis.reviewing import Review, Reviewer
from spillover.league.report.job import ReportJob
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.spec import Contest, Fixture, Seeds, Values
from spillover.league.standings.build import ContestStandings
from spillover.league.standings.tally import fixture_of
from spillover.league.store.database import Store
from spillover.util.intervals import Mean, mean_with_interval

WORST = 3  # episodes that get a closer review, and a page
QUICK, CLOSER = 32, 4  # times fewer rollouts than usual. The noise of quick reviews averages out over the episodes.
BAD_VERDICTS = ("mistake", "blunder", "costly", "harmful", "selfish")


class Appearance(NamedTuple):
    contest: Contest
    fixture: Fixture
    place: int


class BadMove(NamedTuple):
    appearance: Appearance
    page: Path
    seat: int
    turn: int
    loss: float
    verdict: str


@dataclass(frozen=True)
class Losses:
    """They are the whole table's in a dilemma, where what a seat gives up may be a gift, and in self-play.

    There a player's score is the table's mean, so what all its moves cost it is what a mean seat's cost the table.
    """

    by_turn: Values
    """Means over the episodes."""

    total: Mean
    by_role: dict[str, float]
    """Empty unless the game has roles."""

    appearances: Sequence[Appearance]
    worst: list[BadMove]
    reference: str
    in_a_dilemma: bool

    @property
    def costliest_turns(self) -> range:
        """The shortest run that holds half of the total."""
        sums, turns = np.cumsum([0, *self.by_turn]), len(self.by_turn)
        for length in range(1, turns):
            if (runs := sums[length:] - sums[:-length]).max() >= sums[-1] / 2:
                return range(first := int(runs.argmax()) + 1, first + length)
        return range(1, turns + 1)


def some_appearances(contests: Sequence[ContestStandings], seeds: Seeds, player: str, most: int) -> list[Appearance]:
    """Drawn evenly from the places without regard to their scores, and the same for all players who have finished."""
    played = np.argwhere(np.isfinite([each.tallies[player].scores for each in contests]))
    drawn = np.random.default_rng(0).permutation(len(played))
    counters: dict[int, Iterator[int]] = defaultdict(count)
    turn_in_its_place = [next(counters[place]) for place in played[drawn, -1].tolist()]
    chosen = played[np.sort(drawn[np.argsort(turn_in_its_place, kind="stable")[:most]])]
    return [
        Appearance(contest := contests[at].contest, fixture_of(contest, player, int(seeds[row]), repeat, place), place)
        for at, row, repeat, place in chosen.tolist()
    ]


def losses_in(
    job: ReportJob, appearances: Sequence[Appearance], stem: Path, advance: Callable[[int], object]
) -> Losses:
    """It advances by one for each appearance, and by `WORST` more."""
    found = []
    for appearance in appearances:
        _, reviewer = _reviewer(job.store, appearance, QUICK)
        review = reviewer.review()
        for_the_table = reviewer.in_a_dilemma or appearance.contest.format == "selfplay"
        found.append((_by_turn(review, for_the_table), max(_own_faults(review, reviewer, sure=False), default=(0, 0))))
        advance(1)
    by_turn = np.zeros((len(found), max(len(losses) for losses, _ in found)))  # an episode may end early
    for row, (losses, _) in zip(by_turn, found, strict=True):
        row[: len(losses)] = losses
    seeds = np.array([appearance.fixture.seed for appearance in appearances])
    by_seed = np.array([by_turn[seeds == seed].sum(axis=1).mean() for seed in np.unique(seeds)])
    weights = 1 / (seeds[:, None] == seeds).sum(axis=1)  # each seed counts once, as in the standings

    suspects = sorted(
        (at for at, (_, (loss, _)) in enumerate(found) if loss), key=lambda at: found[at][1], reverse=True
    )
    worst: list[BadMove] = []
    for number, at in enumerate(suspects[:WORST], 1):
        worst += _worst_in(job, appearances[at], stem.with_name(f"{stem.name}-review{number}.html"))
        advance(1)
    advance(WORST - len(suspects[:WORST]))
    worst.sort(key=lambda move: -move.loss)
    means = np.average(by_turn, axis=0, weights=weights)
    totals = mean_with_interval(by_seed), _by_role(appearances, by_turn.sum(axis=1), weights)
    return Losses(means, *totals, appearances, worst, reviewer.reference, reviewer.in_a_dilemma)


def _by_role(appearances: Sequence[Appearance], totals: Values, weights: Values) -> dict[str, float]:
    contest, places = appearances[0].contest, np.array([appearance.place for appearance in appearances])
    roles = np.unique(places).tolist() if contest.places_are_roles else []
    return {contest.place_names[role]: float(np.average(totals, weights=weights * (places == role))) for role in roles}


def _worst_in(job: ReportJob, appearance: Appearance, page: Path) -> Iterator[BadMove]:
    """From a closer review, since the greatest of many noisy figures is likely to be too great."""
    replayed, reviewer = _reviewer(job.store, appearance, CLOSER)
    review = reviewer.review()
    for loss, turn in sorted(_own_faults(review, reviewer, sure=True))[-1:]:
        job.write_page(replayed, page, [review])
        yield BadMove(appearance, page, reviewer.seat, turn, loss, review[turn - 1]["verdict"])


def _reviewer(store: Store, appearance: Appearance, times_fewer: int) -> tuple[Replayed, Reviewer]:
    replayed = replay_of(store, appearance.contest, appearance.fixture)
    usual = Reviewer.of(replayed.replay.game, replayed.replay.match, replayed.places.index(appearance.place))
    return replayed, replace(usual, rollouts=max(2, usual.rollouts // times_fewer))


def _by_turn(review: Review, for_the_table: bool) -> list[float]:
    return [row["regret"] - row["spillover"] * for_the_table for row in review]


def _own_faults(review: Review, reviewer: Reviewer, *, sure: bool) -> Iterator[tuple[float, int]]:
    """The loss and the turn of each losing move that was not the fallback's. A `sure` one lies beyond the noise."""
    for row, loss in zip(review, _by_turn(review, reviewer.in_a_dilemma), strict=True):
        if loss > 0 and row["source"] != "fallback" and (row["verdict"] in BAD_VERDICTS or not sure):
            yield loss, row["turn"]
