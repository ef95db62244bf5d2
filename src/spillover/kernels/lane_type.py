"""Lanes as a type that Numba knows, with Python's operators. `lanes` tells how they are used."""

import hashlib
import math
import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.core.datamodel.registry import default_manager
from numba.core.imputils import lower_builtin, lower_cast
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

INT32 = ir.IntType(32)
FLAGS, SHORTS, INTEGERS, DOUBLES = types.boolean, types.int16, types.int32, types.float64
_LLVM_TYPES = {FLAGS: ir.IntType(1), SHORTS: ir.IntType(16), INTEGERS: INT32, DOUBLES: ir.DoubleType()}
_NARROWEST_FIRST = [*_LLVM_TYPES]


class LaneType(types.Type):
    def __init__(self, element: Any, width: int) -> None:
        super().__init__(f"Lanes({element}, {width})")
        self.element, self.width = element, width

    @property
    def vector(self) -> Any:
        """Rounded up to a power of two, or LLVM takes it apart at every branch. The spare lanes are undefined."""
        return ir.VectorType(_LLVM_TYPES[self.element], 1 << (self.width - 1).bit_length())

    def of(self, element: Any) -> "LaneType":
        return LaneType(element, self.width)

    def unify(self, typing_context: Any, other: Any) -> Any:
        return common_type(self, other)


default_manager.register(LaneType, lambda manager, kind: PrimitiveModel(manager, kind, kind.vector))


def common_type(*operands: Any, at_least: Any = FLAGS) -> Any:
    """The lanes to which these all widen. None unless they are numbers and lanes of one width."""
    lanes = [operand for operand in operands if isinstance(operand, LaneType)]
    integers = SHORTS if any(each.element == SHORTS for each in lanes) else INTEGERS
    elements = [element_of(kind, integers) for kind in (*operands, at_least)]
    if len({each.width for each in lanes}) != 1 or None in elements:
        return None
    return lanes[0].of(max(elements, key=_NARROWEST_FIRST.index))


def element_of(kind: Any, integers: Any) -> Any:
    """What a type becomes in lanes, among `integers` of this size."""
    if isinstance(kind, LaneType):
        return kind.element
    plain = {types.Boolean: FLAGS, types.Integer: integers, types.Float: DOUBLES}
    return next((element for base, element in plain.items() if isinstance(kind, base)), None)


def are_doubles(vector: Any) -> bool:
    return isinstance(vector.type.element, ir.DoubleType)


def as_integers(builder: Any, vector: Any) -> Any:
    return builder.fptosi(vector, ir.VectorType(INT32, vector.type.count)) if are_doubles(vector) else vector


def call_llvm(builder: Any, name: str, result: Any, vector: Any) -> Any:
    name = f"llvm.{name}.v{vector.type.count}{vector.type.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [vector.type]), name)
    return builder.call(function, [vector])


def _in_every_lane(context: Any, builder: Any, number: Any, lanes: LaneType, value: Any) -> Any:
    first = builder.insert_element(lanes.vector(None), context.cast(builder, value, number, lanes.element), INT32(0))
    return builder.shuffle_vector(first, first, lanes.of(INTEGERS).vector(None))


def _widened(context: Any, builder: Any, narrow: LaneType, wide: LaneType, value: Any) -> Any:
    if wide.element == DOUBLES:
        return builder.sitofp(_widened(context, builder, narrow, narrow.of(INTEGERS), value), wide.vector)
    return (builder.zext if narrow.element == FLAGS else builder.sext)(value, wide.vector)


def _truncated(builder: Any, doubles: Any) -> Any:
    if _can_round():
        return call_llvm(builder, "trunc", doubles.type, doubles)
    return builder.sitofp(as_integers(builder, doubles), doubles.type)


def _can_round() -> bool:
    """Before SSE4.1, LLVM would call the C library for each lane. Code for either answer runs on any processor."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    return not triple.startswith("x86") or "+sse4.1" in features


@cache
def operators_version() -> object:
    """For a fingerprint. No name in a kernel leads to the operators."""
    return hashlib.sha256(Path(__file__).read_bytes()).digest(), _can_round()


def _overload(function: Any, signature_for: Callable[..., Any], build: Callable[..., Any], *pattern: Any) -> None:
    """Straight to LLVM's code. Numba's own `overload` would compile a function for each mix of types."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature_for(*arguments) if len(arguments) == len(pattern) else None

    lower_builtin(function, *pattern)(lambda context, builder, signature, values: build(builder, *values))


def _binary(function: Any, build: Callable[..., Any], *, at_least: Any = INTEGERS, gives: Any = None) -> None:
    def signature_for(left: Any, right: Any) -> Any:
        both = common_type(left, right, at_least=at_least)
        return both and both.of(gives or both.element)(both, both)

    _overload(function, signature_for, build, LaneType, LaneType)


def _arithmetic(name: str, instruction: str, at_least: Any = INTEGERS) -> None:
    def build(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, f"f{instruction}" if are_doubles(left) else instruction)(left, right)

    for method in (f"__{name}__", f"__i{name}__"):
        _binary(getattr(operator, method), build, at_least=at_least)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: (builder.fcmp_ordered if are_doubles(a) else builder.icmp_signed)(symbol, a, b)


lower_cast(types.Boolean, LaneType)(_in_every_lane)
lower_cast(types.Number, LaneType)(_in_every_lane)
lower_cast(LaneType, LaneType)(_widened)
_arithmetic("add", "add")
_arithmetic("sub", "sub")
_arithmetic("mul", "mul")
_arithmetic("truediv", "div", at_least=DOUBLES)
_arithmetic("lshift", "shl")
_arithmetic("rshift", "ashr")
_arithmetic("and", "and_", at_least=FLAGS)
_arithmetic("or", "or_", at_least=FLAGS)
for _name, _symbol in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _binary(getattr(operator, _name), _comparison(_symbol), gives=FLAGS)
_binary(min, lambda builder, a, b: builder.select(_comparison("<")(builder, a, b), a, b))
_binary(max, lambda builder, a, b: builder.select(_comparison(">")(builder, a, b), a, b))
_overload(math.trunc, lambda value: (kind := common_type(value, at_least=DOUBLES)) and kind(kind), _truncated, LaneType)
_overload(operator.invert, lambda value: (kind := common_type(value)) and kind(kind), ir.IRBuilder.not_, LaneType)
_overload(
    operator.getitem,
    lambda lanes, lane: lanes.element(lanes, types.intp) if isinstance(lanes, LaneType) else None,
    lambda builder, lanes, lane: builder.extract_element(lanes, lane),
    LaneType,
    types.intp,
)
