"""The normalised score: 0 is the fallback bot and 100 the expert."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spillover.intervals import mean_with_interval
from spillover.league.outcomes import Reference
from spillover.league.terms import Contest, Values

# In the overall score, one seed of one game counts for no less and no more than this.
FLOOR, CEILING = -100, 200


@dataclass(frozen=True)
class Scale:
    fallback: Values
    expert: Values
    """The anchors' scores, seeds by roles. A game whose places are alike has one role."""

    def normalised(self, scores: Values) -> Values:
        """By seed, from scores as seeds by places. Each role is scaled apart, and all weigh the same."""
        zero, hundred = self.fallback.mean(axis=0), self.expert.mean(axis=0)
        by_seed: Values = (100 * (scores - zero) / (hundred - zero)).mean(axis=1)
        return by_seed

    def is_out_of_bounds(self, scores: Values) -> NDArray[np.bool_]:
        """By seed."""
        normalised = self.normalised(scores)
        return (normalised < FLOOR) | (normalised > CEILING)

    def bounded(self, scores: Values) -> Values:
        """The same, held between the floor and the ceiling, and stretched so that the anchors stay at 0 and 100."""
        held, zero, hundred = (self.normalised(s).clip(FLOOR, CEILING) for s in (scores, self.fallback, self.expert))
        stretched: Values = 100 * (held - zero.mean()) / (hundred.mean() - zero.mean())
        return stretched


def scale_of(contest: Contest, references: Mapping[str, Reference]) -> Scale | str:
    """The scale, or why there is none."""
    if any(profile.kind != "bot" for profile in contest.background):
        return "its anchors need a background of built-in bots"
    if not references:
        return "the plan turns references off, or the run has not measured them yet"
    if "expert" not in references:
        return f"{contest.game} has no expert bot"
    anchors = references["fallback"].scores, references["expert"].scores
    fallback, expert = (s if contest.places_are_roles else s.mean(axis=1, keepdims=True) for s in anchors)
    for lead in map(mean_with_interval, np.transpose(expert - fallback)):
        if (lead.mean if lead.low is None else lead.low) <= 0:
            return "with these settings the expert does not clearly beat the fallback"
    return Scale(fallback, expert)
