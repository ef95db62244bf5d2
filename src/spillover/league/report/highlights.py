"""Each player's best, median and worst episode, as pages of the viewer."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spillover.errors import SpilloverError
from spillover.league.report.job import HIGHLIGHTS, ReportJob
from spillover.league.run.replays import replay_of
from spillover.league.standings.build import ContestStandings
from spillover.league.standings.tally import fixture_of


class Highlight(NamedTuple):
    page: Path | None
    """None if this release cannot play the episode again."""

    merit: float
    """Its score or, where roles score on different scales, its gain."""

    seed: int
    place: str


def write_highlights(job: ReportJob, standings: ContestStandings, player: str, stem: Path) -> Iterator[Highlight]:
    """In the order of `HIGHLIGHTS`."""
    contest, scores = standings.contest, standings.tallies[player].scores
    merit = scores - standings.tallies[None].scores if contest.places_are_roles else scores
    order = np.argsort(merit, axis=None, kind="stable")[: np.isfinite(merit).sum()]  # NaN sorts last
    for kind, index in zip(HIGHLIGHTS, order[[-1, len(order) // 2, 0]], strict=True):
        row, repeat, place = map(int, np.unravel_index(index, scores.shape))
        fixture = fixture_of(contest, player, int(job.standings.seeds[row]), repeat, place)
        try:
            replayed = replay_of(job.store, contest, fixture)
        except SpilloverError:
            page = None
        else:
            page = stem.with_name(f"{stem.name}-{kind}.html")
            job.write_page(replayed, page)
        where = "" if contest.format == "selfplay" else contest.place_names[place]
        yield Highlight(page, float(merit[row, repeat, place]), fixture.seed, where)
