"""Each player's best, median and worst episode, as pages of the viewer."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from spillover.analysis.reviewing import Review
from spillover.errors import SpilloverError
from spillover.league.report.job import ReportJob
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.standings.build import ContestStandings
from spillover.league.standings.tally import fixture_of
from spillover.util.files import write_atomically
from spillover.viewer import page_for

KINDS = ("best", "median", "worst")


class Highlight(NamedTuple):
    page: Path | None
    """None if this release cannot play the episode again."""

    merit: float
    """Its score or, where roles score on different scales, its gain."""

    seed: int
    place: str


def remove_pages(folder: Path) -> None:
    """An earlier report's may hold transcripts that this one is not to publish."""
    for subject, kind in product(("game*", "social"), (*KINDS, "breaches*", "review*")):
        for page in folder.glob(f"{subject}-player*-{kind}.html"):
            page.unlink()


def write_page(replayed: Replayed, page: Path, transcripts: bool, reviews: Sequence[Review] = ()) -> None:
    lines = replayed.transcript.lines() if transcripts and replayed.transcript else None
    write_atomically(page, page_for(replayed.replay, lines, reviews).encode())


def address_of(page: Path) -> str:
    """From the report."""
    return f"{quote(page.parent.name)}/{page.name}"


def write_pages(job: ReportJob, standings: ContestStandings, player: str, stem: Path) -> Iterator[Highlight]:
    """In the order of `KINDS`."""
    contest, scores = standings.contest, standings.tallies[player].scores
    merit = scores - standings.tallies[None].scores if contest.places_are_roles else scores
    order = np.argsort(merit, axis=None, kind="stable")[: np.isfinite(merit).sum()]  # NaN sorts last
    for kind, index in zip(KINDS, order[[-1, len(order) // 2, 0]], strict=True):
        row, repeat, place = map(int, np.unravel_index(index, scores.shape))
        fixture = fixture_of(contest, player, int(job.standings.seeds[row]), repeat, place)
        try:
            replayed = replay_of(job.store, contest, fixture)
        except SpilloverError:
            page = None
        else:
            page = stem.with_name(f"{stem.name}-{kind}.html")
            write_page(replayed, page, job.transcripts)
        where = "" if contest.format == "selfplay" else contest.place_names[place]
        yield Highlight(page, float(merit[row, repeat, place]), fixture.seed, where)
