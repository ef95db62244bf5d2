"""Sets of approach lanes, or of gates, as numbers with a bit for each member.

Few lanes have anything happen to them in one tick. A step finds those with vector instructions and then visits only
them, lowest first, which is the order of the rules: by junction, then by approach.
"""

from typing import TypeAlias

import numpy as np

from spillover.games.signals.city import APPROACH_LANES, GATES, JUNCTIONS, lane_into
from spillover.kernels import i64, inlined, lowest_bit, u64
from spillover.kernels.lanes import Lanes, of_width

Vector: TypeAlias = Lanes  # since a lane here is a road's

# Each loads an array as a vector, whose comparisons `bits` turns into a set.
by_lane, for_each_approach = of_width(APPROACH_LANES, np.int16)
by_junction, _ = of_width(JUNCTIONS, np.int16)
by_gate, _ = of_width(GATES)


@inlined
def take_lowest(members: int) -> tuple[int, int]:
    """The lowest member, and the set without it."""
    return lowest_bit(members), i64(u64(members) & (u64(members) - u64(1)))


@inlined
def contains(members: int, member: int) -> bool:
    return members >> member & 1 != 0


@inlined
def lanes_of(junction: int) -> int:
    return 0b1111 << lane_into(junction, 0)
