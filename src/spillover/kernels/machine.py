"""Machine arithmetic for kernels, typed as the plain numbers that it stands for.

Numba widens integer arithmetic to 64 bits, and gives a float when `uint64` meets a signed integer. The casts say
otherwise. An unsigned index also spares the check for negative indices, which keeps a loop from being vectorised.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import ArrayLike, DTypeLike

from spillover.kernels.record import Ints, R, Record

CACHE_LINE = 64

NUDGE = 1 + 2.0**-48
"""A factor that outweighs a few roundings, so that a quotient in doubles is never short of the true one."""

i32 = cast(Callable[[float], int], np.int32)
i64 = cast(Callable[[float], int], np.int64)
u32 = cast(Callable[[float], int], np.uint32)
u64 = cast(Callable[[float], int], np.uint64)
f32 = cast(Callable[[float], float], np.float32)
f64 = cast(Callable[[float], float], np.float64)


def table(values: ArrayLike, dtype: DTypeLike = np.int64) -> Ints:
    """A constant array, which kernels compile in."""
    array = np.array(values, dtype)
    array.flags.writeable = False
    return cast(Ints, array)


def on_stack(kind: type[R]) -> Callable[[], R]:
    """A maker of scratch records, for kernels only. One lasts until its kernel returns, and starts out as garbage."""
    record = numba.from_dtype(kind.dtype)

    def make(typing_context: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            # Numba's `alloca_once` would zero the record in one store, which takes LLVM minutes to compile.
            with builder.goto_entry_block():
                room = builder.alloca(context.get_data_type(record))
            room.align = CACHE_LINE
            return room

        return record(), generate

    return cast(Callable[[], R], intrinsic(make))


def _popcount(typing_context: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def _lowest_bit(typing_context: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.cttz(arguments[0], cgutils.false_bit)


def _clear(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], context.get_constant(types.uintp, record.size), 0)
        return context.get_dummy_value()

    return types.none(record), generate


def _copy_into(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, arguments[0], arguments[1], context.get_constant(types.uintp, target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), generate) if target == source else None


popcount = cast(Callable[[int], int], intrinsic(_popcount))
"""How many bits are set. For kernels only."""

lowest_bit = cast(Callable[[int], int], intrinsic(_lowest_bit))
"""The position of the lowest bit that is set. For kernels only."""

clear = cast(Callable[[Record], None], intrinsic(_clear))
"""Set every field of a record to zero. For kernels only."""

copy_into = cast(Callable[[Record, Record], None], intrinsic(_copy_into))
"""Copy the second record over the first. Plain assignment of a large record compiles very slowly. For kernels only."""
