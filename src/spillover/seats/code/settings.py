"""The data in a player's modules. A script may have changed it, and another process would not import the change."""

import hashlib
import json
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any


def settings_of(modules: Collection[str], besides: object = None) -> dict[str, str]:
    """By dotted name, a digest of each global that these modules hold in this process, but for `besides`."""
    settings = {}
    for module in modules:
        for name, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
            if not name.startswith("__") and (value is None or value is not besides):
                with suppress(TypeError, ValueError, RecursionError):
                    text = json.dumps(value, sort_keys=True, default=partial(_data_in, modules))
                    settings[f"{module}.{name}"] = hashlib.sha256(text.encode()).hexdigest()
    return settings


def _data_in(modules: Collection[str], value: Any) -> object:
    """Of an array, a set, or the modules' own classes and their objects. None for all else, such as a function."""
    kind = value if issubclass(type(value), type) else type(value)
    if kind.__module__ in modules or type(value) is SimpleNamespace:
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    if type(value) in (set, frozenset):
        return sorted(value)
    if (numpy := sys.modules.get("numpy")) and issubclass(type(value), numpy.ndarray | numpy.generic):
        return value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).hexdigest()
    return None
