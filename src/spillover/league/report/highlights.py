"""Each player's best, median and worst episode, as pages of the viewer."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from spillover.errors import SpilloverError
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.spec import Seeds
from spillover.league.standings.build import ContestStandings
from spillover.league.standings.tally import fixture_of
from spillover.league.store.database import Store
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
    for pattern in (*(f"game*-player*-{kind}.html" for kind in KINDS), "social-player*-breaches*.html"):
        for page in folder.glob(pattern):
            page.unlink()


def write_page(replayed: Replayed, page: Path, transcripts: bool) -> None:
    lines = replayed.transcript.lines() if transcripts and replayed.transcript else None
    write_atomically(page, page_for(replayed.replay, lines).encode())


def address_of(page: Path) -> str:
    """From the report."""
    return f"{quote(page.parent.name)}/{page.name}"


def write_pages(
    store: Store, standings: ContestStandings, seeds: Seeds, player: str, stem: Path, transcripts: bool
) -> Iterator[Highlight]:
    """In the order of `KINDS`."""
    contest, scores = standings.contest, standings.tallies[player].scores
    merit = scores - standings.tallies[None].scores if contest.places_are_roles else scores
    order = np.argsort(merit, axis=None, kind="stable")[: np.isfinite(merit).sum()]  # NaN sorts last
    for kind, index in zip(KINDS, order[[-1, len(order) // 2, 0]], strict=True):
        row, repeat, place = map(int, np.unravel_index(index, scores.shape))
        fixture = fixture_of(contest, player, int(seeds[row]), repeat, place)
        try:
            replayed = replay_of(store, contest, fixture)
        except SpilloverError:
            page = None
        else:
            page = stem.with_name(f"{stem.name}-{kind}.html")
            write_page(replayed, page, transcripts)
        where = "" if contest.format == "selfplay" else contest.place_names[place]
        yield Highlight(page, float(merit[row, repeat, place]), fixture.seed, where)
