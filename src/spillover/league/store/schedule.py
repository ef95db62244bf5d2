"""Which episodes a league still lacks. A block is all the episodes of one seed, for every player and game."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spillover.league.spec import Contest, Fixture, Kind, League, Lineup
from spillover.league.store.database import Store


class Gap(NamedTuple):
    contest: Contest
    lineup: Lineup
    repeat: int
    kind: Kind
    """That of its slowest seat, which decides where it is played."""

    missing: NDArray[np.bool_]
    """By seed."""


class Schedule:
    def __init__(self, league: League, store: Store | None) -> None:
        self.seeds = league.seeds(store.secret() if store else b"")
        """In the order of play."""

        self.gaps: list[Gap] = []
        self.episodes = 0
        self.unfinished = np.zeros(len(self.seeds), bool)
        """By seed."""

        for contest in league.contests:
            for lineup, plays in contest.lineups(self.seeds):
                kinds = contest.kinds(lineup)
                kind: Kind = "model" if "model" in kinds else "code" if "code" in kinds else "bot"
                for repeat in range(contest.repeats):
                    self.episodes += int(plays.sum())
                    missing = plays & ~np.isin(
                        self.seeds, store.finished(contest.label, lineup, repeat) if store else []
                    )
                    if missing.any():
                        self.gaps.append(Gap(contest, lineup, repeat, kind, missing))
                        self.unfinished |= missing

    @property
    def episodes_left(self) -> int:
        return sum(int(gap.missing.sum()) for gap in self.gaps)

    def lacking(self, fixtures: Iterable[Fixture]) -> list[Fixture]:
        """Those of them that the league calls for, and has not finished."""
        missing = {(gap.contest.label, gap.lineup, gap.repeat): gap.missing for gap in self.gaps}
        return [
            fixture
            for fixture in fixtures
            if (seeds := missing.get((fixture.contest, fixture.lineup, fixture.repeat))) is not None
            and seeds[self.seeds == fixture.seed].any()
        ]

    def fixtures(self, blocks: NDArray[np.intp], kind: Kind) -> list[Fixture]:
        """The missing ones of a kind, in the blocks with these indices."""
        return [
            Fixture(gap.contest.label, gap.lineup, seed, gap.repeat)
            for gap in self.gaps
            if gap.kind == kind
            for seed in self.seeds[blocks[gap.missing[blocks]]].tolist()
        ]
