"""Arithmetic on all six regions at once, with a lane for each position."""

import math
from typing import Any, TypeAlias

from spillover.games.contagion.constants import FAR_SLOT, MILLION, NEIGHBOUR, REGIONS
from spillover.kernels import Ints, inlined, lanes, u64
from spillover.kernels.lanes import Lanes
from spillover.kernels.machine import NUDGE

load, full = lanes.of_width(REGIONS)

Row: TypeAlias = Any
"""Of integers. A type checker would take one row of a table for a number."""

# The rules divide whole numbers and round down. Doubles do that a vector at a time, and give the same. With NUDGE a
# quotient is never too low, and is too high by under one part in 2**47. One that is not whole lies at least 1 / divisor
# below the next whole number, so it stays below while the dividend is under 2**47. No config has one of even 2**44.
LARGEST_DIVIDEND = 2**47 - 1


@inlined
def scaled(amount: Lanes, rate: Lanes) -> Lanes:
    """`amount * rate // MILLION`, where neither is negative."""
    return math.trunc(amount * (rate * (NUDGE / MILLION)))


@inlined
def per_million(part: Lanes, whole: Lanes) -> Lanes:
    """`part * MILLION // whole`. The slow division need not wait for `part`."""
    return math.trunc(part * (NUDGE * MILLION / whole))


@inlined
def at_level(values: Row, dials: Row) -> Lanes:
    """For each region, the value at the level of its dial."""
    found = full(0)
    for position in range(REGIONS):
        found = lanes.replaced(found, position, values[u64(dials[position])])
    return found


@inlined
def down_the_road(values: Lanes, slot: int) -> Lanes:
    """For each region, the value of its neighbour in that slot. It compiles to one shuffle."""
    moved = values
    for position in range(REGIONS):
        moved = lanes.replaced(moved, position, values[NEIGHBOUR[position, slot]])
    return moved


@inlined
def at_far_gate(values: Row, gates: Ints, slot: int) -> Lanes:
    """For each region, the value at the level of the gate at the other end of its road."""
    return down_the_road(at_level(values, gates[FAR_SLOT[slot]]), slot)
