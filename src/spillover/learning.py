"""What a game's `learning` module gives the environments, and the scales that observations are written in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spillover.engine import ALL_PARTS
from spillover.kernels import Ints, Record, f32, inlined

UNSCALED = (-(2.0**40), 2.0**40)
"""Bounds for an observation that holds the game's own numbers."""

FLOAT_ONE, FLOAT_DOUBLING = 127 << 23, 1 << 23  # the bits of a float32 1, and what doubling it adds to them


@dataclass(frozen=True, kw_only=True)
class Encoding:
    """A seat's observations and actions as numbers. It is the same for every seat, and must not depend on the seed."""

    blank: Record
    """What every observation starts as. Its fields are all `float32`, and a learner gets them in order, flat."""

    observe: Callable[[Any, Any], None]
    """The kernel `observe(seen, observation)` fills in a copy of `blank`."""

    bounds: tuple[float, float] = (-1, 1)
    """No number of an observation lies outside these."""

    reads: int = ALL_PARTS
    """The optional parts of `seen` that `observe` needs."""

    choices: tuple[int, ...]
    """An action is one number for each of these, from 0 up to one less than it."""

    decide: Callable[[Any, Ints, Any], None]
    """The kernel `decide(seen, chosen, action)` fills in an action that starts as zeros, within the engine's limits."""

    decide_reads: int = 0
    """The optional parts of `seen` that `decide` needs."""


@dataclass(frozen=True, kw_only=True)
class Hidden:
    """What no observation holds, for a central critic. In `state()` it follows each seat's observation."""

    features: type[Record]
    """Its fields are all `float32`, from -1 to 1."""

    reveal: Callable[[Any, int, Any], None]
    """The kernel `reveal(state, seat, features)` fills in a record that starts as zeros."""


@dataclass(frozen=True, kw_only=True)
class Learning:
    encodings: Mapping[str, Callable[[Any], Encoding]]
    """Functions of the config, by name."""

    default_encoding: Callable[[Any], str | None] = lambda config: None
    """`default_encoding(config)`: a name, or None for the first."""

    reward_unit: float
    """The change in score that is a reward of 1."""

    picture: Callable[[Any], NDArray[np.uint8]] | None = None
    """`picture(state)`: rows of RGB pixels, of one size throughout an episode. See `spillover.util.raster`."""

    hidden: Hidden | None = None


@inlined
def share(part: float, whole: float) -> float:
    """`part / whole`, kept from -1 to 1."""
    return min(f32(1), max(f32(-1), f32(part) / f32(whole)))


@inlined
def magnitude(count: int, doublings: int) -> float:
    """About `log2(1 + count) / doublings`, and at most 1: for counts whose ratios matter more than their differences.

    A float's bits, read as an integer, are its logarithm with straight lines between the powers of two. That is faster
    than the C library's, and the same on every machine.
    """
    bits = np.float32(1 + count).view(np.int32)
    return share(int(bits) - FLOAT_ONE, FLOAT_DOUBLING * doublings)
