"""Several numbers at a time, for kernels only.

    load, full = lanes.of_width(6)
    ill = load(state.infected) + load(state.new_infections)
    lanes.store(state.overloaded, ill > CAPACITY)

LLVM vectorises a plain loop for thousands of items, and on a short list most of the time goes to its set-up and its
remainder. These are LLVM's own portable vectors, which every target lowers to the instructions that it has.

Lanes hold flags, integers of 16 or 32 bits, or doubles. They take `+ - * / << >> & | ~`, comparisons, `min`, `max`,
`math.trunc` and an index, and a plain number stands for itself in every lane. Operands widen as Python's do, but
integers are signed and wrap at their size, and `math.trunc` gives doubles, which must fit 32 bits.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import DTypeLike

from spillover.kernels.lane_type import (
    INT32,
    INTEGERS,
    LaneType,
    are_doubles,
    as_integers,
    call_llvm,
    common_type,
    element_of,
)

Lanes: TypeAlias = Any
"""To a type checker, lanes do whatever a number does."""


def _primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(define))


def _emitting(build: Callable[..., Any]) -> Callable[..., Any]:
    """For code that needs only LLVM's builder and the arguments."""
    return lambda context, builder, signature, arguments: build(builder, *arguments)


def of_width(width: int, integers: DTypeLike = np.int32) -> tuple[Callable[..., Lanes], Callable[..., Lanes]]:
    """The two ways to make lanes, `load` and `full`.

    `load(array)` and `load(array, start)` take doubles, or integers of up to that size. In a table, `start` is a row.
    `full(number)` has it in every lane, and `full(fewer_lanes)` repeats each where it stands.
    """
    integer = from_dtype(np.dtype(integers))

    def load(typing_context: Any, array: Any, *start: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address, stored = _address(context, builder, signature, arguments, width)
            loaded = _first(builder, builder.load(address, align=1, typ=stored), lanes.vector.count)
            if are_doubles(loaded):
                return loaded
            return (builder.sext if array.dtype.signed else builder.zext)(loaded, lanes.vector)

        lanes = LaneType(element_of(array.dtype, integer), width)
        return lanes(array, types.StarArgTuple.from_types([types.intp for _ in start])), generate

    def full(typing_context: Any, few: Any) -> Any:
        def repeat(builder: Any, vector: Any) -> Any:
            order = _order(min(lane, width - 1) * few.width // width for lane in range(lanes.vector.count))
            return builder.shuffle_vector(vector, vector, order)

        lanes = LaneType(element_of(few, integer), width)
        if isinstance(few, LaneType):
            return lanes(few), _emitting(repeat)
        return lanes(lanes), _emitting(lambda builder, vector: vector)

    return _primitive(load), _primitive(full)


@_primitive
def store(typing_context: Any, array: Any, *rest: Any) -> Any:
    """`store(array, values)` or `store(array, start, values)`. Doubles go into integers as by `whole`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, stored = _address(context, builder, signature, arguments, lanes.width)
        values = builder.extract_value(arguments[1], len(start))
        if isinstance(array.dtype, types.Integer):
            values = as_integers(builder, values)
            resize = builder.trunc if values.type.element.width > stored.element.width else builder.sext
            values = resize(values, ir.VectorType(stored.element, values.type.count))
        builder.store(_first(builder, values, lanes.width), address, align=1)
        return context.get_dummy_value()

    start, lanes = [types.intp for _ in rest[:-1]], common_type(rest[-1], at_least=array.dtype)
    return lanes and (types.none(array, types.StarArgTuple.from_types([*start, lanes])), generate)


@_primitive
def whole(typing_context: Any, doubles: Any) -> Any:
    """Doubles as integers, which they must fit."""
    return doubles.of(INTEGERS)(doubles), _emitting(as_integers)


@_primitive
def where(typing_context: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    both = common_type(condition, chosen, otherwise)
    return both(condition, both, both), _emitting(lambda builder, *operands: builder.select(*operands))


@_primitive
def replaced(typing_context: Any, lanes: Any, lane: Any, number: Any) -> Any:
    """The lanes, with `number` in one of them."""
    return lanes(lanes, types.intp, lanes.element), _emitting(
        lambda builder, vector, index, value: builder.insert_element(vector, value, index)
    )


def _reduction(name: str) -> Callable[[Lanes], int]:
    def reduce(typing_context: Any, integers: Any) -> Any:
        def build(builder: Any, vector: Any) -> Any:
            return call_llvm(builder, f"vector.reduce.{name}", INT32, _first(builder, vector, integers.width))

        return types.int32(integers), _emitting(build)

    return _primitive(reduce)


least, total = _reduction("smin"), _reduction("add")
"""Of integers."""


def _bits(typing_context: Any, flags: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        count = vector.type.count
        order = _order(lane if lane < flags.width else count for lane in range(count))
        defined = builder.shuffle_vector(vector, vector.type(None), order)
        return builder.zext(builder.bitcast(defined, ir.IntType(count)), ir.IntType(64))

    return types.int64(flags), _emitting(build)


bits: Callable[[Lanes], int] = _primitive(_bits)
"""A comparison's outcome, with bit `n` for lane `n`."""


@_primitive
def squared_distance(typing_context: Any, left: Any, right: Any) -> Any:
    """Between points. A lane's signed 16-bit halves are its coordinates."""

    def build(builder: Any, *operands: Any) -> Any:
        count = 2 * points.vector.count
        offsets = builder.sub(*(builder.bitcast(vector, ir.VectorType(ir.IntType(16), count)) for vector in operands))
        widened = builder.sext(offsets, ir.VectorType(INT32, count))
        squares = builder.mul(widened, widened)
        return builder.add(
            *(builder.shuffle_vector(squares, squares, _order(range(half, count, 2))) for half in (0, 1))
        )

    points = common_type(left, right)
    return points(points, points), _emitting(build)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> tuple[Any, Any]:
    """Where the numbers of a load or a store lie, and their type as a vector."""
    kind, rest = signature.args
    array = context.make_array(kind)(context, builder, arguments[0])
    first = builder.extract_value(arguments[1], 0) if types.intp in rest.types else context.get_constant(types.intp, 0)
    if kind.ndim == 2:
        first = builder.mul(first, builder.extract_value(array.shape, 1))
    if context.enable_boundscheck:
        for index in (first, builder.add(first, first.type(width - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    stored = ir.VectorType(context.get_data_type(kind.dtype), width)
    return builder.bitcast(builder.gep(array.data, [first]), stored.as_pointer()), stored


def _order(lanes: Iterable[int]) -> Any:
    indices = list(lanes)
    return ir.VectorType(INT32, len(indices))(indices)


def _first(builder: Any, vector: Any, count: int) -> Any:
    """So many lanes. Any that the vector lacks are undefined."""
    order = _order(min(lane, vector.type.count) for lane in range(count))
    return builder.shuffle_vector(vector, vector.type(ir.Undefined), order)
