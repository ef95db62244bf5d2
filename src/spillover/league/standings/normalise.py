"""The normalised score: 0 is the fallback bot and 100 the expert. Those two are its anchors.

Their true means come from many seeds that no league plays. How far they stray from those means on a league's seed
tells that seed's luck, which is taken out of each player's score: they are control variates.
"""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spillover.league.spec import Contest, Values
from spillover.league.standings.tally import mean_of_played
from spillover.league.store.results import Reference
from spillover.util.intervals import Series, mean_with_interval

ANCHORS = ("fallback", "expert")
FLOOR, CEILING = -100, 200  # in the overall score, one seed of one game counts for no less and no more
STEEPEST_SLOPE = 2  # an anchor that hardly varies, or only by rounding, must not be magnified without end
JACKKNIFE_GROUPS = 50
SEEDS_AT_ONCE = 2000  # to bound the memory that the jackknife takes

# A seed's case says which anchors have played it: neither, the fallback, the expert, or both. Here are their shares.
SHARES = np.array([[0, 0], [1, 0], [0, 1], [0.5, 0.5]])
Cases = NDArray[np.intp]


class Anchors:
    """All that is worked out from the anchors comes in several estimates, along the first axis of a result.

    The first is from all their seeds. Each of the rest leaves one group out, which shows the anchors' own error: the
    jackknife. Groups go by seed, so the errors of two games, which share those seeds, add up as they should.
    """

    def __init__(self, scores: Values) -> None:
        self.scores = scores
        """Anchors by seeds by roles. A game whose places are alike has one role."""

        kept = np.arange(scores.shape[1]) % JACKKNIFE_GROUPS != np.arange(-1, JACKKNIFE_GROUPS)[:, None]
        self._averaging = kept / kept.sum(axis=1, keepdims=True)  # estimates by seeds
        self._zero, self._hundred = self._averaging @ scores  # each as estimates by roles
        self._weights = _weights(scores)

    def normalised(self, scores: Values, controls: Values, cases: Cases) -> Values:
        """Estimates by seeds, from scores as seeds by roles. Each role is scaled apart, and all weigh the same."""
        weights = self._weights[:, cases]
        points = 100 / (self._hundred - self._zero) / scores.shape[1]  # for a unit of score
        # scores - weights * (controls - true means) - zero, multiplied out so that all estimates share the work.
        by_seed: Values = (
            points @ (scores - (weights * controls).sum(axis=0)).T
            + (points * self._zero) @ (weights[0] - 1).T
            + (points * self._hundred) @ weights[1].T
        )
        return by_seed

    def bounded(self, scores: Values, controls: Values, cases: Cases) -> Values:
        """The same, held between the floor and the ceiling, and stretched so that the anchors stay at 0 and 100."""
        zero, hundred = self._bounded_means[:, :, cases]
        held = self.normalised(scores, controls, cases).clip(FLOOR, CEILING)
        stretched: Values = 100 * (held - zero) / (hundred - zero)
        return stretched

    @cached_property
    def _bounded_means(self) -> Values:
        """Anchors by estimates by cases."""
        cases = np.arange(len(SHARES))[:, None]
        normalised = [[self.normalised(anchor, self.scores, case) for case in cases] for anchor in self.scores]
        means: Values = np.einsum("aces,es->aec", np.clip(normalised, FLOOR, CEILING), self._averaging)
        return means


def _weights(scores: Values) -> Values:
    """Anchors by cases by roles: how much of an anchor's fortune on a seed counts as that seed's luck.

    Luck is what the two anchors share, so this is the slope of that on the mean of those who played. No player has a
    say in the weights, so they bias no one's score.
    """
    strays = scores - scores.mean(axis=1, keepdims=True)
    shared = (strays[0] * strays[1]).mean(axis=0).clip(min=0)
    variance = np.tensordot(SHARES, strays, 1).var(axis=1)
    slope = np.divide(shared, variance, np.zeros_like(variance), where=variance > 0)
    weights: Values = SHARES.T[:, :, None] * slope.clip(max=STEEPEST_SLOPE)
    return weights


class Scale:
    """For one run of seeds. `controls` are the anchors' scores on those, as anchors by seeds by roles, or NaN."""

    def __init__(self, anchors: Anchors, controls: Values) -> None:
        self.anchors, self._controls = anchors, np.nan_to_num(controls)
        played = ~np.isnan(controls[:, :, 0])
        self._cases = played[0] + 2 * played[1]
        self.absent = [name for name, seeds in zip(ANCHORS, played, strict=True) if not seeds.any()]
        """The anchors that have played none of the seeds."""

    def normalised(self, scores: Values) -> Series:
        """From scores as seeds by roles."""
        return self._series(self.anchors.normalised, scores)

    def bounded(self, scores: Values) -> Series:
        return self._series(self.anchors.bounded, scores)

    def lines(self) -> Values:
        """Seeds by roles by two: the normalised score of a score of 0 in that role, and what a point adds to it."""
        ends = [
            [
                Anchors(self.anchors.scores[:, :, [role]]).normalised(
                    np.full((len(self._cases), 1), score), self._controls[:, :, [role]], self._cases
                )[0]
                for score in (0.0, 1.0)
            ]
            for role in range(self._controls.shape[2])
        ]
        return np.diff(np.transpose(ends, (2, 0, 1)), prepend=0)

    def is_out_of_bounds(self, scores: Values) -> NDArray[np.bool_]:
        """By seed."""
        normalised = self.normalised(scores).values
        return (normalised < FLOOR) | (normalised > CEILING)

    def _series(self, measure: Callable[[Values, Values, Cases], Values], scores: Values) -> Series:
        values, sums = np.empty(len(scores)), np.zeros(JACKKNIFE_GROUPS)
        for start in range(0, len(scores), SEEDS_AT_ONCE):
            part = slice(start, start + SEEDS_AT_ONCE)
            estimates = measure(scores[part], self._controls[:, part], self._cases[part])
            values[part] = estimates[0]
            sums += np.nansum(estimates[1:], axis=1)
        return Series(values, sums / max(1, np.isfinite(values).sum()))


def by_role(contest: Contest, scores: Values) -> Values:
    """From scores whose last axis is the places."""
    return scores if contest.places_are_roles else mean_of_played(scores, -1)[..., None]


def scale_of(contest: Contest, references: Mapping[str, Reference], controls: Callable[[str], Values]) -> Scale | str:
    """The scale, or why there is none. `controls(anchor)` gives its scores on the league's seeds, by places."""
    if any(profile.kind != "bot" for profile in contest.background):
        return "its anchors need a background of built-in bots"
    if not references:
        return "the plan turns references off, or the run has not measured them yet"
    if "expert" not in references:
        return f"{contest.game} has no expert bot"
    fallback, expert = scores = by_role(contest, np.array([references[name].scores for name in ANCHORS]))
    for lead in map(mean_with_interval, np.transpose(expert - fallback)):
        if (lead.mean if lead.low is None else lead.low) <= 0:
            return "with these settings the expert does not clearly beat the fallback"
    return Scale(Anchors(scores), by_role(contest, np.array([*map(controls, ANCHORS)])))
