"""A league's folder, as Python reads it."""

import logging
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spillover.errors import InputError, brief
from spillover.league.export.episodes import Listed, check_filters, listed_episodes
from spillover.league.export.turns import turn_rows
from spillover.league.report.notes import league_notes
from spillover.league.report.social_tables import social_notes
from spillover.league.report.tables import chapters_of
from spillover.league.standings.build import Standings, standings_of
from spillover.league.standings.comparison import compare
from spillover.league.store.database import Store, reading
from spillover.league.store.schedule import Schedule
from spillover.match import Json
from spillover.util.files import expand_home
from spillover.util.formatting import count
from spillover.util.terminal import printable

log = logging.getLogger("spillover")


def open_league(folder: str | os.PathLike[str]) -> "LeagueResults":
    """The league in a folder, finished or still running. InputError if there is none."""
    results = LeagueResults(folder_at(folder))
    with reading(results.folder):
        return results


def folder_at(path: str | os.PathLike[str]) -> Path:
    """Absolute, because a notebook may move on to another working directory."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A league's folder is a path, not {brief(path)}.")
    return expand_home(path).absolute()


def log_warning(text: str) -> None:
    log.warning("%s", printable(text))


class LeagueResults:
    """Each call reads the folder as it is then, and gives plain values. What qualifies a figure goes to `tell`."""

    def __init__(self, folder: Path, tell: Callable[[str], None] = log_warning) -> None:
        self.folder, self._tell = folder, tell

    @property
    def episodes_left(self) -> int:
        """How many of its plan's episodes the league lacks."""
        with reading(self.folder) as store:
            return Schedule(store.league(), store).episodes_left

    def standings(self) -> Any:
        """For one game, a list of rows, best first. For several, `{"overall": rows, "games": {NAME: rows}}`.

        The social suite has `"profiles"` in place of `"overall"`.
        """
        standings = self._standings()
        for note in _notes_on(standings):
            self._tell(note)
        return standings.as_json()

    def notes(self) -> list[str]:
        """What a reader of the standings should know: who is unranked and why, ties, rough intervals."""
        return _notes_on(self._standings())

    def compare(self, a: str, b: str, *, player: str | None = None) -> Any:
        """A's score less B's, paired by seed: a dict, or a list of them if the league has several games.

        With `player`, A and B are two of the league's games, and the one dict is that player's difference.
        """
        standings = self._standings()
        comparisons = compare(standings, a, b, player)
        for note in league_notes(standings):
            self._tell(note)
        return comparisons[0] if player or len(standings.contests) == 1 else comparisons

    def episodes(self, *, player: str | None = None, game: str | None = None) -> Iterator[Json]:
        """A row for each ranked episode, with its players and scores by seat."""
        return self._rows(lambda *asked: map(Listed.as_json, listed_episodes(*asked)), player, game)

    def turns(self, *, player: str | None = None, game: str | None = None, regret: bool = False) -> Iterator[Json]:
        """A row for each decision that the plan's players made in the ranked episodes. `regret` adds its review."""
        return self._rows(partial(turn_rows, regret=regret), player, game)

    def __repr__(self) -> str:
        return f"<League in {self.folder}>"

    def _standings(self) -> Standings:
        with reading(self.folder) as store:
            return standings_of(store)

    def _rows(
        self, rows_of: Callable[[Store, str | None, str | None], Iterator[Json]], player: str | None, game: str | None
    ) -> Iterator[Json]:
        """A wrong name is refused now, and not at the first row."""

        def rows() -> Iterator[Json]:
            with reading(self.folder) as store:
                yield from rows_of(store, player, game)

        with reading(self.folder) as store:
            check_filters(store.league(), player, game)
        if left := self.episodes_left:
            self._tell(f"The league still lacks {count(left, 'episode')}. Only seeds that are ranked give rows.")
        return rows()


def _notes_on(standings: Standings) -> list[str]:
    if standings.profiles:
        return [*social_notes(standings), *league_notes(standings)]
    chapters = chapters_of(standings, prompts=True)
    return [*(note for chapter in chapters for note in chapter.notes), *league_notes(standings)]
