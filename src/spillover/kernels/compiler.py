"""The decorators that make a function a kernel."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

from numba import from_dtype
from numba.core import types
from numba.core.registry import CPUDispatcher

from spillover.kernels.cache import CachedDispatcher
from spillover.kernels.record import Record

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

# No allocator and no checks for division by zero: the same code must run as WebAssembly, with nothing to import.
OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
OPTIONS["fastmath"] = False  # or a kernel would inherit it from whoever calls it first

_numba_type_of = cache(from_dtype)


class Kernel(CPUDispatcher):
    """A function compiled on first use. Only those that Python calls pay for a wrapper and a place in the cache."""

    def __init__(self, function: Callable[..., Any], *, inline: bool) -> None:
        options = OPTIONS | {"no_cpython_wrapper": True, "forceinline": inline}
        super().__init__(function, targetoptions=options)

    @cached_property
    def entry(self) -> Callable[..., Any]:
        """The kernel as Python calls it, on arrays and numbers. A hot loop saves a microsecond by holding this."""
        return cast(Callable[..., Any], CachedDispatcher(self.py_func, OPTIONS))

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*map(_for_numba, arguments))

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile one copy for each constant argument. LLVM folds constants anyway when it inlines.
        return super().get_call_template([types.unliteral(argument) for argument in args], kws)


def bound(function: Callable[..., T], *arguments: Any) -> Callable[[], T]:
    """A kernel with its arguments, for a loop that calls it on the same records again and again."""
    return partial(cast(Kernel, function).entry, *map(_for_numba, arguments))


def _for_numba(value: object) -> object:
    return _RecordArgument(value) if isinstance(value, Record) else value


class _RecordArgument:
    """All that Numba asks of a structured value. NumPy's own spells out every field for `data`, in 10 microseconds."""

    __slots__ = ("_numba_type_", "data")

    def __init__(self, record: Record) -> None:
        self._numba_type_, self.data = _numba_type_of(record.dtype), record._memory


def kernel(function: Function) -> Function:
    """Compile `function` with Numba. It may not allocate, raise or touch a Python object, and it checks no bounds."""
    return cast(Function, Kernel(function, inline=False))


def inlined(function: Function) -> Function:
    """A kernel that is always copied into its callers."""
    return cast(Function, Kernel(function, inline=True))
