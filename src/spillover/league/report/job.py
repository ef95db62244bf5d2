"""What every part of a report is written from."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spillover.league.standings.build import Standings
from spillover.league.store.database import Store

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
        return {name: f"var(--{HUES[number % len(HUES)]})" for number, name in enumerate(players)}
