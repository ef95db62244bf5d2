"""Records: NumPy structured values, declared as classes.

    class Region(Record):
        infected = integer(np.int32)
        gates = integers(np.int8, 3)

A kernel receives the bare structured value. Python holds an instance of the class, whose fields read as plain
numbers and memory views, so `region.gates[1]` means the same on both sides.
"""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Protocol, Self, TypeVar, cast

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


class Record:
    """A fixed-size block of named numbers, all zero at first. A subclass adds its fields after those of its base."""

    __slots__ = ("raw",)
    dtype: ClassVar[np.dtype[np.void]] = np.dtype([])

    def __init_subclass__(cls) -> None:
        fields = {
            name: value.dtype
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, _Field)
        }
        cls.dtype = np.dtype(list(fields.items()), align=True)

    def __init__(self, raw: np.void | None = None, /, **values: object) -> None:
        self.raw: np.void = np.zeros(1, self.dtype)[0] if raw is None else raw
        for name, value in values.items():
            self.raw[name] = value  # type: ignore[assignment]

    @classmethod
    def array(cls, *shape: int) -> NDArray[np.void]:
        return np.zeros(shape, cls.dtype)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(np.frombuffer(bytearray(data), cls.dtype)[0])

    def copy(self) -> Self:
        return self.from_bytes(self.raw.tobytes())

    def plain(self) -> dict[str, Any]:
        """Every field by name, as JSON values."""
        return {name: _plain(getattr(self, name)) for name in self.dtype.names or ()}


def _plain(value: object) -> object:
    if isinstance(value, Record):
        return value.plain()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, memoryview) else value


class _Field:
    def __init__(self, dtype: DTypeLike, shape: tuple[int, ...], read: Any) -> None:
        self.dtype = np.dtype((dtype, shape))
        self.read = read

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Record | None, owner: type) -> Any:
        return self if record is None else self.read(record.raw[self.name])

    def __set__(self, record: Record, value: Any) -> None:
        record.raw[self.name] = value


def integer(dtype: DTypeLike = np.int64) -> int:
    return cast(int, _Field(dtype, (), int))


def integers(dtype: DTypeLike, *shape: int) -> Ints:
    return cast(Ints, _Field(dtype, shape, memoryview))


def real(dtype: DTypeLike = np.float64) -> float:
    return cast(float, _Field(dtype, (), float))


def reals(dtype: DTypeLike, *shape: int) -> Reals:
    return cast(Reals, _Field(dtype, shape, memoryview))


def nested(kind: type[R]) -> R:
    return cast(R, _Field(kind.dtype, (), kind))


def nested_array(kind: type[R], length: int) -> Sequence[R]:
    return cast(Sequence[R], _Field(kind.dtype, (length,), lambda array: [kind(raw) for raw in array]))
