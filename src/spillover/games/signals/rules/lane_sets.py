"""Sets of approach lanes, or of gates, as numbers with a bit for each member.

Few lanes have anything happen to them in one tick. A step finds those with vector instructions and then visits only
them, lowest first, which is the order of the rules: by junction, then by approach.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from spillover.games.signals.city import APPROACH_LANES, lane_into
from spillover.kernels import Ints, i64, inlined, lowest_bit, u64


def _lanes_reaching(typing_context: Any, values: Any, least: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(context.get_data_type(values.dtype), APPROACH_LANES)
        start = context.make_array(values)(context, builder, arguments[0]).data
        loaded = builder.load(builder.bitcast(start, vector.as_pointer()), align=1)
        first = builder.insert_element(vector(None), builder.trunc(arguments[1], vector.element), ir.IntType(32)(0))
        repeated = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), APPROACH_LANES)(None))
        return builder.bitcast(builder.icmp_unsigned(">=", loaded, repeated), ir.IntType(APPROACH_LANES))

    return (types.int64(values, types.int64), generate) if values.shape == (APPROACH_LANES,) else None


lanes_reaching = cast(Callable[[Ints, int], int], intrinsic(_lanes_reaching))
"""The set of lanes whose unsigned value is at least `least`. LLVM does not find this one comparison in a loop."""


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
