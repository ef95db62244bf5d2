"""A digest of a function, class or object from a script or notebook, where there is no file to go by.

A pickle will not do: it holds line numbers, cells' names and random labels, which differ when the player does not.
"""

import builtins
import dis
import hashlib
import random
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from spillover.errors import InputError

_BOOKKEEPING = {"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"}
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator, np.random.BitGenerator)


class Definition:
    """It follows every value that the player uses, up to those that are imported from a module."""

    def __init__(self, player: object) -> None:
        self.modules: set[str] = set()
        """The modules that it imports, or uses something from."""

        self._met: dict[int, tuple[object, bytes]] = {}  # holding each value keeps its id from being used again
        self.digest = self._digest(player).hex()[:16]

    def _digest(self, value: object) -> bytes:
        if value is None or type(value) in (bool, int, float, complex, str):
            return hashlib.sha256(ascii(value).encode()).digest()
        if type(value) in (bytes, bytearray):
            return hashlib.sha256(value).digest()  # type: ignore[arg-type]
        if id(value) not in self._met:
            kind = getattr(value, "__qualname__", "") if isinstance(value, FunctionType | type) else ""
            self._met[id(value)] = value, kind.encode()  # for those of its parts that lead back to it
            digest = hashlib.sha256(type(value).__name__.encode())
            for part in self._parts(value):
                digest.update(self._digest(part))
            self._met[id(value)] = value, digest.digest()
        return self._met[id(value)][1]

    def _parts(self, value: Any) -> Iterator[object]:
        if isinstance(value, _GENERATORS) and not isinstance(value, random.SystemRandom):
            raise InputError(
                "It uses a random generator that was made outside it, which would give every episode the same draws. "
                "Make the generator in a class's constructor, or call the module: random.random()."
            )
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            yield value.__name__
        elif isinstance(value, FunctionType | type) and _is_imported(value):
            self.modules.add(value.__module__)
            yield from (value.__module__, value.__qualname__)
        elif isinstance(value, FunctionType):
            names = dict.fromkeys(_arguments(value.__code__, "LOAD_GLOBAL", "LOAD_NAME"))
            self.modules.update(_arguments(value.__code__, "IMPORT_NAME"))
            yield from (value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value))
            yield {name: value.__globals__[name] for name in names if name in value.__globals__ and name != "__name__"}
        elif isinstance(value, type):
            yield from (value.__name__, value.__bases__)
            yield {key: item for key, item in sorted(vars(value).items()) if key not in _BOOKKEEPING}
        elif isinstance(value, CodeType):
            yield from (value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, value.co_varnames)
        elif type(value) in (set, frozenset):
            yield from sorted(map(self._digest, value))
        elif type(value) in (list, tuple, dict):
            yield from value.items() if isinstance(value, dict) else value
        elif hasattr(type(value), "get_call_template"):  # a Numba function, whose pickle has a random label
            yield value.py_func
        else:
            yield from self._reduced(value)

    def _reduced(self, value: Any) -> Iterator[object]:
        """As pickling would take it apart."""
        reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(parts, str):  # the name of a global
            self.modules.add(module := getattr(value, "__module__", None) or "builtins")
            if module == "__main__":
                raise InputError(f"It uses {parts}, which cannot be sent to another process. Define that in a module.")
            yield from (module, parts)
        else:
            yield from (list(part) if isinstance(part, Iterator) else part for part in parts)


def _is_imported(value: FunctionType | type) -> bool:
    module = sys.modules.get(value.__module__)
    found: object = module
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return value.__module__ != "__main__" and (found is value or (isinstance(value, type) and module is builtins))


def _arguments(code: CodeType, *operations: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _arguments(constant, *operations)
