"""A digest of all that a kernel's machine code depends on.

Numba's own cache looks only at the file that holds a function. This follows every name that the function uses, into
the kernels that it calls and the values of the constants that they read, wherever those were defined.
"""

import enum
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

import llvmlite
import numba
import numpy as np

from spillover.kernels.lane_type import operators_version

_VERSIONED_LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}


def fingerprint(*values: object) -> str:
    versions = sys.version, np.__version__, numba.__version__, llvmlite.__version__, operators_version()
    digest = hashlib.sha256()
    for part in _describe((versions, values), set()):
        digest.update(repr(part).encode())
    return digest.hexdigest()[:32]


def _describe(value: object, visited: set[int]) -> Iterator[object]:
    compiled = getattr(value, "py_func", None) or getattr(value, "_defn", None)  # a kernel, or an intrinsic
    if isinstance(compiled, FunctionType):
        yield getattr(value, "targetoptions", None)
        yield from _describe_function(compiled, visited)
    elif isinstance(value, FunctionType):
        yield from _describe_function(value, visited)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_argcount
        yield from _describe(value.co_consts, visited)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _describe(item, visited)
    elif isinstance(value, numba.types.Type):  # its name omits a named tuple's fields, and a kernel's code
        yield from _describe(getattr(value, "dispatcher", str(value)), visited)
        if isinstance(value, numba.types.BaseTuple):
            yield from _describe((getattr(value, "fields", None), tuple(value)), visited)
    elif isinstance(value, enum.EnumType):
        yield value.__members__
    elif isinstance(value, type) and issubclass(value, tuple):
        yield value, getattr(value, "_fields", None)
    else:
        yield value.__name__ if isinstance(value, ModuleType) else value


def _describe_function(function: FunctionType, visited: set[int]) -> Iterator[object]:
    yield function.__module__, function.__qualname__
    if id(function) in visited or _is_library(function.__module__):
        return
    visited.add(id(function))
    cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
    names = list(dict.fromkeys(_names(function.__code__)))
    used = tuple(_resolve(function.__globals__, names, set()))
    yield from _describe((function.__code__, function.__defaults__, cells, used), visited)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _resolve(namespace: dict[str, object], names: list[str], modules: set[str]) -> Iterator[object]:
    """The values that `names` may stand for: globals, and attributes of the modules among them."""
    for value in (namespace[name] for name in names if name in namespace):
        yield value
        if isinstance(value, ModuleType) and not _is_library(value.__name__) and value.__name__ not in modules:
            modules.add(value.__name__)
            yield from _resolve(vars(value), names, modules)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _VERSIONED_LIBRARIES
