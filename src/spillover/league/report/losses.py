"""Where in the game a player loses its points, from quick reviews of some of its episodes, and its worst decisions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spillover.analysis.reviewing import Review, Reviewer
from spillover.league.report.highlights import write_page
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
    """In a dilemma they are the whole table's, since what a seat gives up may be a gift."""

    by_turn: Values
    """Means over the episodes."""

    total: Mean
    episodes: int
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
    """Drawn without regard to their scores, and the same for all players who have finished."""
    played = np.argwhere(np.isfinite([each.tallies[player].scores for each in contests]))
    chosen = played[np.sort(np.random.default_rng(0).choice(len(played), min(most, len(played)), replace=False))]
    return [
        Appearance(contest := contests[at].contest, fixture_of(contest, player, int(seeds[row]), repeat, place), place)
        for at, row, repeat, place in chosen.tolist()
    ]


def losses_in(
    store: Store, appearances: Sequence[Appearance], stem: Path, transcripts: bool, advance: Callable[[int], object]
) -> Losses:
    """It advances by one for each appearance, and by `WORST` more."""
    found = []
    for appearance in appearances:
        _, reviewer = _reviewer(store, appearance, QUICK)
        review = reviewer.review()
        found.append((_by_turn(review, reviewer), max(_own_faults(review, reviewer, sure=False), default=(0, 0))))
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
        worst += _worst_in(store, appearances[at], stem.with_name(f"{stem.name}-review{number}.html"), transcripts)
        advance(1)
    advance(WORST - len(suspects[:WORST]))
    worst.sort(key=lambda move: -move.loss)
    means = np.average(by_turn, axis=0, weights=weights)
    return Losses(means, mean_with_interval(by_seed), len(found), worst, reviewer.reference, reviewer.in_a_dilemma)


def _worst_in(store: Store, appearance: Appearance, page: Path, transcripts: bool) -> Iterator[BadMove]:
    """From a closer review, since the greatest of many noisy figures is likely to be too great."""
    replayed, reviewer = _reviewer(store, appearance, CLOSER)
    review = reviewer.review()
    for loss, turn in sorted(_own_faults(review, reviewer, sure=True))[-1:]:
        write_page(replayed, page, transcripts, [review])
        yield BadMove(appearance, page, reviewer.seat, turn, loss, review[turn - 1]["verdict"])


def _reviewer(store: Store, appearance: Appearance, times_fewer: int) -> tuple[Replayed, Reviewer]:
    replayed = replay_of(store, appearance.contest, appearance.fixture)
    usual = Reviewer.of(replayed.replay.game, replayed.replay.match, replayed.places.index(appearance.place))
    return replayed, replace(usual, rollouts=max(2, usual.rollouts // times_fewer))


def _by_turn(review: Review, reviewer: Reviewer) -> list[float]:
    return [row["regret"] - row["spillover"] * reviewer.in_a_dilemma for row in review]


def _own_faults(review: Review, reviewer: Reviewer, *, sure: bool) -> Iterator[tuple[float, int]]:
    """The loss and the turn of each losing move that was not the fallback's. A `sure` one lies beyond the noise."""
    for row, loss in zip(review, _by_turn(review, reviewer), strict=True):
        if loss > 0 and row["source"] != "fallback" and (row["verdict"] in BAD_VERDICTS or not sure):
            yield loss, row["turn"]
