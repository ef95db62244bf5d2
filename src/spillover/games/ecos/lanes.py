"""Sixteen 32-bit integers at a time, for kernels only.

LLVM vectorises a plain loop for thousands of items, and on a list of a hundred most of the time goes to its set-up and
its remainder. These are LLVM's own portable vectors, which every target lowers to the instructions that it has.

A plain number stands for itself in every lane. A comparison gives -1 in the lanes where it holds, and 0 elsewhere.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.core.datamodel.registry import default_manager
from numba.extending import intrinsic

from spillover.kernels import Ints

WIDTH = 16

Lanes = NewType("Lanes", object)

_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_VECTOR = ir.VectorType(_INT32, WIDTH)
_HALVES, _WIDENED_HALVES = ir.VectorType(_INT16, 2 * WIDTH), ir.VectorType(_INT32, 2 * WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
default_manager.register(_LanesType, lambda manager, kind: PrimitiveModel(manager, kind, _VECTOR))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    first_lane = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.int32), _INT32(0))
    return builder.shuffle_vector(first_lane, first_lane, _VECTOR(None))


def _unary(result: Any, build: Callable[[Any, Any], Any]) -> Any:
    def define(typing_context: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return build(builder, _as_vector(context, builder, value, arguments[0]))

        return result(value), generate

    return intrinsic(define)


def _binary(build: Callable[[Any, Any, Any], Any]) -> Callable[[Lanes | int, Lanes | int], Lanes]:
    def define(typing_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = zip(signature.args, arguments, strict=True)
            return build(builder, *(_as_vector(context, builder, kind, value) for kind, value in operands))

        return _LANES(left, right), generate

    return cast(Callable[[Lanes | int, Lanes | int], Lanes], intrinsic(define))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """Where `array[first : first + WIDTH]` lies, and its type as a vector."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for index in (first, builder.add(first, first.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    stored = ir.VectorType(context.get_data_type(signature.args[0].dtype), WIDTH)
    return builder.bitcast(builder.gep(array.data, [first]), stored.as_pointer()), stored


def _load(typing_context: Any, array: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, stored = _address(context, builder, signature, arguments)
        return builder.sext(builder.load(address, align=1, typ=stored), _VECTOR)

    return _LANES(array, first), generate


def _store(typing_context: Any, array: Any, first: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, stored = _address(context, builder, signature, arguments)
        builder.store(builder.trunc(arguments[2], stored), address, align=1)
        return context.get_dummy_value()

    return types.none(array, first, _LANES), generate


def _least(builder: Any, vector: Any) -> Any:
    name = f"llvm.vector.reduce.smin.v{WIDTH}i32"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT32, [_VECTOR]), name), [vector]
    )


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_signed("<", mask, _VECTOR(None)), ir.IntType(WIDTH)), _INT32)


def _dot(builder: Any, left: Any, right: Any) -> Any:
    products = builder.mul(*(builder.sext(builder.bitcast(side, _HALVES), _WIDENED_HALVES) for side in (left, right)))
    xs, ys = (builder.shuffle_vector(products, products, _VECTOR(list(range(half, 2 * WIDTH, 2)))) for half in (0, 1))
    return builder.add(xs, ys)


def _squared_distance(builder: Any, left: Any, right: Any) -> Any:
    offsets = builder.sub(builder.bitcast(left, _HALVES), builder.bitcast(right, _HALVES))
    return _dot(builder, offsets, offsets)


load = cast(Callable[[Ints, int], Lanes], intrinsic(_load))
"""`load(array, first)`, from signed integers of up to 32 bits."""

store = cast(Callable[[Ints, int, Lanes], None], intrinsic(_store))
"""`store(array, first, values)`."""

full = cast(Callable[[int], Lanes], _unary(_LANES, lambda builder, vector: vector))

add = _binary(lambda builder, a, b: builder.add(a, b))
subtract = _binary(lambda builder, a, b: builder.sub(a, b))
shift_left = _binary(lambda builder, a, b: builder.shl(a, b))
shift_right = _binary(lambda builder, a, b: builder.ashr(a, b))
both = _binary(lambda builder, a, b: builder.and_(a, b))
either = _binary(lambda builder, a, b: builder.or_(a, b))
minimum = _binary(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
at_most = _binary(lambda builder, a, b: builder.sext(builder.icmp_signed("<=", a, b), _VECTOR))

# These two take a lane as a point, whose coordinates are its signed 16-bit halves.
dot = _binary(_dot)
squared_distance = _binary(_squared_distance)

least = cast(Callable[[Lanes], int], _unary(types.int32, _least))

bits = cast(Callable[[Lanes], int], _unary(types.int32, _bits))
"""A comparison's outcome, with bit `n` for lane `n`."""
