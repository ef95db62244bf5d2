"""How sure a mean is."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit


class Mean(NamedTuple):
    mean: float
    low: float | None
    high: float | None


def mean_with_interval(values: NDArray[Any]) -> Mean:
    """The mean with Student's 95% interval. One value, or values all alike, give no interval."""
    mean = float(values.mean())
    if values.min() == values.max():
        return Mean(mean, None, None)
    margin = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))
    return Mean(mean, mean - margin, mean + margin)
