"""The decorators that make a function a kernel."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from numba import from_dtype
from numba.core import config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing import make_concrete_template, signature

from spillover.kernels.cache import compiled_once
from spillover.kernels.fingerprint import fingerprint
from spillover.kernels.native import MachineCode, processor
from spillover.kernels.record import Record
from spillover.kernels.routine import ArgumentTypes, Routine, RoutineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# No allocator and no checks for division by zero: the same code must run as WebAssembly, with nothing to import.
OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
OPTIONS["fastmath"] = False  # or a kernel would inherit it from whoever calls it first

_numba_type_of = cache(from_dtype)


class Kernel(CPUDispatcher):
    """A function compiled on first use: to a routine for other kernels, and to machine code if Python calls it."""

    def __init__(self, function: Callable[..., Any], *, inline: bool) -> None:
        super().__init__(function, targetoptions=OPTIONS | {"forceinline": inline}, pipeline_class=RoutineCompiler)
        self._routines: dict[ArgumentTypes, Routine] = {}

    @cached_property
    def entry(self) -> Callable[..., Any]:
        """The kernel as Python calls it, on arrays and numbers. A hot loop saves a microsecond by holding this."""
        return cast(Callable[..., Any], _Entry(self))

    def __call__(self, *arguments: Any) -> Any:
        return _code_for(self, *map(type, arguments))(*map(_for_numba, arguments))

    def routine(self, arguments: ArgumentTypes) -> Routine:
        with global_compiler_lock, self._compiling_counter:
            if arguments not in self._routines:
                name = f"routines/{self.label(arguments)}"
                routine = compiled_once(name, lambda: Routine.of(self._compiler.compile(arguments, None)))
                self.targetctx.insert_func_defn([(routine.call, routine, arguments)])
                self._routines[arguments] = routine
            return self._routines[arguments]

    def label(self, *settings: object) -> str:
        """A name for its code, which changes with all that the code depends on."""
        return f"{self.__name__}-{fingerprint(self, config.BOUNDSCHECK, settings)}"

    # Numba asks these two about a call from other compiled code: the first as it types it, the second as it lowers it.

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile one copy for each constant argument. LLVM folds constants anyway when it inlines.
        parameters, args = self.fold_argument_types([types.unliteral(argument) for argument in args], kws)
        found = signature(self.routine(args).result_type, *args)
        return make_concrete_template(self.__name__, self, [found]), parameters, args, {}

    def get_overload(self, sig: Any) -> Routine:
        return self.routine(tuple(sig))


class _Entry(CPUDispatcher):
    """Finds the machine code for the types of a call's arguments."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel.py_func, targetoptions=OPTIONS)
        self._kernel = kernel
        self._functions: dict[ArgumentTypes, Callable[..., Any]] = {}

    def compile(self, sig: ArgumentTypes) -> Callable[..., Any]:
        # Always Numba's lock first and a file's second, so that no two threads can wait for each other.
        with global_compiler_lock:
            if sig not in self._functions:
                name = f"kernels/{self._kernel.label(sig, processor())}"
                code = compiled_once(name, lambda: MachineCode.of(self._kernel.routine(sig), sig))
                self._functions[sig] = code.load(self.__name__)
                self._insert([argument._code for argument in sig], self._functions[sig], False)
            return self._functions[sig]


@cache
def _code_for(function: Any, *kinds: type) -> Callable[..., Any]:
    """The machine code itself, if these classes settle the types: Numba's search for it outlasts many a kernel."""
    entry: _Entry = function.entry
    if not all(kind is int or issubclass(kind, Record) for kind in kinds):
        return cast(Callable[..., Any], entry)
    return entry.compile(tuple(from_dtype(kind.dtype) if issubclass(kind, Record) else types.intp for kind in kinds))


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
