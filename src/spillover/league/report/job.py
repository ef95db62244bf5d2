"""What every part of a report is written from, and the episodes' pages that they link to."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from urllib.parse import quote

from spillover.analysis.reviewing import Review
from spillover.league.run.replays import Replayed
from spillover.league.standings.build import Standings
from spillover.league.store.database import Store
from spillover.util.files import write_atomically
from spillover.viewer import page_for

HIGHLIGHTS = ("best", "median", "worst")
HUES = ("blue", "amber", "green", "pink", "sky", "umber")

ProgressBar = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""`progress_bar(label, total)` yields the function that moves it on."""


@dataclass(frozen=True)
class ReportJob:
    store: Store
    standings: Standings
    folder: Path
    """For the episodes' pages."""

    transcripts: bool
    reviews: int
    """How many episodes of each player in each game."""

    progress_bar: ProgressBar

    @cached_property
    def colours(self) -> dict[str, str]:
        league = self.standings.league
        players = sorted({name for contest in league.contests for name in contest.players} - league.references)
        return dict(zip(players, _distinct_colours(len(players)), strict=False))

    def write_page(self, replayed: Replayed, page: Path, reviews: Sequence[Review] = ()) -> None:
        lines = replayed.transcript.lines() if self.transcripts and replayed.transcript else None
        write_atomically(page, page_for(replayed.replay, lines, reviews).encode())

    def remove_earlier_pages(self) -> None:
        """An earlier report's may hold transcripts that this one is not to publish."""
        for subject, kind in product(("game*", "social"), (*HIGHLIGHTS, "breaches*", "review*")):
            for page in self.folder.glob(f"{subject}-player*-{kind}.html"):
                page.unlink()


def address_of(page: Path) -> str:
    """From the report."""
    return f"{quote(page.parent.name)}/{page.name}"


def _distinct_colours(count: int) -> list[str]:
    """The theme's, if it has enough. Otherwise hues evenly apart, of which every other one is darker."""
    if count <= len(HUES):
        return [f"var(--{hue})" for hue in HUES]
    shades = [(0.48, 0.68) if number % 2 else (0.64, 0.84) for number in range(count)]
    hues = [(255 + 360 * number / count) % 360 for number in range(count)]
    return [
        f"light-dark(oklch({light} 0.15 {hue:.1f}), oklch({dark} 0.14 {hue:.1f}))"
        for (light, dark), hue in zip(shades, hues, strict=True)
    ]
