"""Ranks from paired differences, corrected for the number of pairs by Holm's method."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, combinations

from spillover.util.intervals import ALPHA, Sample, Series


@dataclass(frozen=True)
class Pair:
    """`ahead` has the greater mean."""

    ahead: str
    behind: str
    difference: Sample
    separated: bool
    detectable: float | None
    """The smallest difference that these seeds could be expected to show. None if the difference never varies."""


@dataclass(frozen=True)
class Ranking:
    order: list[str]
    pairs: dict[tuple[str, str], Pair]

    def ranks(self) -> dict[str, int]:
        """One more than the number of players who are surely better, and never ahead of one with a greater mean."""
        beaten = Counter(pair.behind for pair in self.pairs.values() if pair.separated)
        return dict(zip(self.order, accumulate((1 + beaten[player] for player in self.order), max), strict=True))

    def not_separated(self, player: str) -> dict[str, float | None]:
        """The rivals that cannot be told from the player, each with the difference that would have shown."""
        return {
            pair.behind if pair.ahead == player else pair.ahead: pair.detectable
            for pair in self.pairs.values()
            if not pair.separated and player in (pair.ahead, pair.behind)
        }


def best_first(by_seed: Mapping[str, Series]) -> list[str]:
    """Those with no score come last."""
    samples = {player: series.sample() for player, series in by_seed.items()}
    return sorted(samples, key=lambda player: (-samples[player].mean if samples[player].count else math.inf, player))


def ranking_of(by_seed: Mapping[str, Series]) -> Ranking:
    """The chance that any two equal players are separated is at most one in twenty."""
    order = best_first(by_seed)
    differences = {
        (ahead, behind): (by_seed[ahead] - by_seed[behind]).sample() for ahead, behind in combinations(order, 2)
    }
    undecided = sorted(differences, key=lambda names: differences[names].p_value(), reverse=True)
    while undecided and differences[undecided[-1]].p_value() <= ALPHA / len(undecided):
        undecided.pop()
    level, tied = ALPHA / max(1, len(undecided)), set(undecided)
    pairs = {
        names: Pair(*names, difference, names not in tied, difference.detectable(level))
        for names, difference in differences.items()
    }
    return Ranking(order, pairs)
