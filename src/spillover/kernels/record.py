"""Records: NumPy structured values, declared as classes.

    class Region(Record):
        infected = integer(np.int32)
        gates = integers(np.int8, 3)

A kernel receives the bare structured value. Python holds an instance of the class, whose fields read as plain
numbers and memory views, so `region.gates[1]` means the same on both sides.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

Number = TypeVar("Number", int, float)
R = TypeVar("R", bound="Record")


class Numbers(Protocol[Number]):
    """An array of numbers, in a kernel or out of it."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> Number: ...
    def __setitem__(self, index: int | tuple[int, ...], value: Number, /) -> None: ...
    def __iter__(self) -> Iterator[Number]: ...
    def __len__(self) -> int: ...
    def tolist(self) -> list[Any]: ...


Ints = Numbers[int]
Reals = Numbers[float]


Getter = Callable[["Record"], Any]


class _Field(NamedTuple):
    dtype: np.dtype[Any]
    getter: Callable[[np.dtype[Any], int], Getter]
    """`getter(dtype, offset)` makes the function that reads the field."""


class Record:
    """A fixed-size block of named numbers, all zero at first. A subclass adds its fields after those of its base."""

    __slots__ = ("_memory",)  # fields are read from the bytes, since NumPy takes several times as long
    dtype: ClassVar[np.dtype[np.void]] = np.dtype([])
    _fields: ClassVar[dict[str, _Field]] = {}

    def __init_subclass__(cls) -> None:
        inherited = {name: field for base in cls.__mro__[:0:-1] for name, field in getattr(base, "_fields", {}).items()}
        cls._fields = inherited | {name: value for name, value in vars(cls).items() if isinstance(value, _Field)}
        cls.dtype = np.dtype([(name, field.dtype) for name, field in cls._fields.items()], align=True)
        for name, (dtype, offset, *_) in (cls.dtype.fields or {}).items():
            setattr(cls, name, property(cls._fields[name].getter(dtype, offset), partial(_write, name)))

    def __init__(self, raw: np.void | memoryview | None = None, /, **values: object) -> None:
        """It shares the memory of `raw`: an item of an array, or bytes."""
        if raw is None:
            raw = memoryview(bytearray(self.dtype.itemsize))
        self._memory = raw if isinstance(raw, memoryview) else np.asarray(raw).reshape(1).view(np.uint8).data
        for name, value in values.items():
            _write(name, self, value)

    @property
    def raw(self) -> np.void:
        """The same memory, as NumPy's structured value."""
        return cast(np.void, np.ndarray((), self.dtype, self._memory)[()])

    @classmethod
    def array(cls, *shape: int) -> NDArray[np.void]:
        return np.zeros(shape, cls.dtype)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        if len(data) != cls.dtype.itemsize:
            raise ValueError(f"A {cls.__name__} has {cls.dtype.itemsize} bytes, not {len(data)}.")
        return cls(memoryview(bytearray(data)))

    def copy(self) -> Self:
        return type(self)(memoryview(bytearray(self._memory)))

    def plain(self) -> dict[str, Any]:
        """Every field by name, as JSON values."""
        return {name: _plain(getattr(self, name)) for name in self._fields}

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (bytes(self._memory),)


def _plain(value: object) -> object:
    if isinstance(value, memoryview):
        return value.tolist()
    if isinstance(value, list):
        return [item.plain() for item in value]
    return value.plain() if isinstance(value, Record) else value


def _write(name: str, record: Record, value: Any) -> None:
    record.raw[name] = value


def _number(dtype: np.dtype[Any], offset: int) -> Getter:
    unpack = struct.Struct(dtype.char).unpack_from
    return lambda record: unpack(record._memory, offset)[0]


def _numbers(dtype: np.dtype[Any], offset: int) -> Getter:
    place, shape = slice(offset, offset + dtype.itemsize), dtype.shape
    code: Any = dtype.base.char
    return lambda record: record._memory[place].cast(code, shape)


def _record(kind: type[Record], dtype: np.dtype[Any], offset: int) -> Getter:
    place = slice(offset, offset + dtype.itemsize)
    return lambda record: kind(record._memory[place])


def _records(kind: type[Record], dtype: np.dtype[Any], offset: int) -> Getter:
    size = kind.dtype.itemsize
    starts = range(offset, offset + dtype.itemsize, size)
    return lambda record: [kind(record._memory[start : start + size]) for start in starts]


def integer(dtype: DTypeLike = np.int64) -> int:
    return cast(int, _Field(np.dtype(dtype), _number))


def integers(dtype: DTypeLike, *shape: int) -> Ints:
    return cast(Ints, _Field(np.dtype((dtype, shape)), _numbers))


def real(dtype: DTypeLike = np.float64) -> float:
    return cast(float, _Field(np.dtype(dtype), _number))


def reals(dtype: DTypeLike, *shape: int) -> Reals:
    return cast(Reals, _Field(np.dtype((dtype, shape)), _numbers))


def nested(kind: type[R]) -> R:
    return cast(R, _Field(kind.dtype, partial(_record, kind)))


def nested_array(kind: type[R], length: int) -> Sequence[R]:
    return cast(Sequence[R], _Field(np.dtype((kind.dtype, (length,))), partial(_records, kind)))
