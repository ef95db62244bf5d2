"""How sure a mean is.

Student's interval is too short on the side of a long tail, and scores have one wherever a player can collapse. So that
side is stretched by the first Cornish-Fisher term for skewness. The other side is left as it is, because a small
sample's skewness is too noisy to shorten anything by. `benchmarks/coverage.py` measures the result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
POWER = 0.8
ROUNDING = 1e-12  # values that differ by less than this share of their size are alike
ENOUGH_TO_MEET_RARE_EVENTS = 100
VALUES_PER_SQUARED_SKEW = 25  # Cochran's rule


def _special() -> Any:
    import scipy.special  # a fifth of a second, which a command that shows no interval need not wait

    return scipy.special


class Mean(NamedTuple):
    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Sample:
    """Independent values, summed up."""

    count: int
    mean: float
    error: float
    """The mean's standard error. Zero for one value, or for values all alike: they say nothing of their spread."""

    skew: float

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        """NaN is a value that is missing."""
        ordered = np.sort(values[~np.isnan(values)]).astype(np.float64)  # so that order cannot change even the rounding
        if not len(ordered):
            return cls(0, math.nan, 0.0, 0.0)
        mean = float(ordered.mean())
        if ordered[-1] - ordered[0] <= ROUNDING * abs(mean):
            return cls(len(ordered), mean, 0.0, 0.0)
        skew = float((((ordered - mean) / ordered.std()) ** 3).mean())
        return cls(len(ordered), mean, float(ordered.std(ddof=1)) / math.sqrt(len(ordered)), skew)

    @property
    def is_few(self) -> bool:
        return self.count < ENOUGH_TO_MEET_RARE_EVENTS

    @property
    def is_lopsided(self) -> bool:
        """A few extreme values carry the mean."""
        return self.count < VALUES_PER_SQUARED_SKEW * self.skew**2 and abs(self.skew) > 1

    def interval(self) -> Mean:
        if not self.error:
            return Mean(self.mean, None, None)
        return Mean(self.mean, *(self.mean + side * self._reach(side, ALPHA) * self.error for side in (-1, 1)))

    def p_value(self) -> float:
        """For a true mean of zero: the level at which the interval would just reach it."""
        if not self.error:
            return 1.0
        stretch = self._stretch(self._side_of_zero)
        reach = max(0.0, abs(self.mean) / self.error - stretch)
        student = 2 * reach / (1 + math.sqrt(1 + 8 * stretch * reach))  # solves reach = t + 2 stretch t^2
        return float(2 * _special().stdtr(self.count - 1, -student))

    def detectable(self, alpha: float = ALPHA) -> float | None:
        """The smallest true mean that such a sample would tell from zero four times in five."""
        return (self._reach(self._side_of_zero, alpha) + self._quantile(POWER)) * self.error if self.error else None

    @property
    def _side_of_zero(self) -> int:
        return -1 if self.mean > 0 else 1

    def _reach(self, side: int, alpha: float) -> float:
        """How far the interval goes on one side, in standard errors."""
        student = self._quantile(1 - alpha / 2)
        return student + self._stretch(side) * (2 * student**2 + 1)

    def _stretch(self, side: int) -> float:
        return max(0.0, side * self.skew) / (6 * math.sqrt(self.count))

    def _quantile(self, share: float) -> float:
        return float(_special().stdtrit(self.count - 1, share))


@dataclass(frozen=True)
class Series:
    """Values by seed, on a scale that may itself be estimated from other data."""

    values: NDArray[np.float64]
    jackknife: NDArray[np.float64] = field(default_factory=lambda: np.zeros(1))
    """What their mean would be without each of several equal parts of that data."""

    @classmethod
    def mean_of(cls, several: Sequence[Self]) -> Self:
        """Seed by seed."""
        values, jackknives = [each.values for each in several], [each.jackknife for each in several]
        return cls(np.mean(values, axis=0), np.mean(jackknives, axis=0))

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.values - other.values, self.jackknife - other.jackknife)

    def sample(self) -> Sample:
        """Its error includes the scale's."""
        sample = Sample.of(self.values)
        if not sample.error:
            return sample
        error = math.sqrt(sample.error**2 + (len(self.jackknife) - 1) * self.jackknife.var())
        return replace(sample, error=error, skew=sample.skew * (sample.error / error) ** 3)


def mean_with_interval(values: NDArray[Any]) -> Mean:
    """The mean with its 95% interval. One value, or values all alike, give no interval."""
    return Sample.of(values).interval()


def ratio_with_interval(above: NDArray[Any], below: NDArray[Any]) -> Mean:
    """The ratio of the means of paired values. Its interval is that of what each pair leaves over: the delta method."""
    ratio = float(above.mean() / below.mean())
    return mean_with_interval(ratio + (above - ratio * below) / below.mean())._replace(mean=ratio)


def could_be_missed(count: int) -> float:
    """The greatest rate of an event that this many tries can still miss altogether, one time in twenty."""
    return float(1 - ALPHA ** (1 / count))
