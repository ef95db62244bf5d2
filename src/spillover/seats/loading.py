"""Finding the code that `path/to/file.py:name` or `package.module:name` names."""

import hashlib
import importlib
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from spillover.errors import InputError, unknown
from spillover.seats.code import describe_failure


def load_player(source: str, name: str) -> Callable[..., Any]:
    is_file = source.lower().endswith(".py")
    if is_file and not Path(source).expanduser().is_file():
        raise InputError(f"The seat's file {source} does not exist.")
    try:
        module = _import_file(Path(source).expanduser().resolve()) if is_file else _import_module(source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise InputError(
                f"There is no module '{source}'. A seat with a colon is openai:MODEL, anthropic:MODEL, "
                "path/to/file.py:name or package.module:name."
            ) from None
        raise InputError(f"The seat's code, {source}, failed as it loaded: {describe_failure(error)}") from error
    player = getattr(module, name, None)
    if not callable(player):
        offered = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise unknown(f"function or class in {source}:", name, offered)
    return player  # type: ignore[no-any-return]


def _import_module(name: str) -> ModuleType:
    _search(Path.cwd())
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    """Import a file once for each version of it, under a name that no other module has."""
    source = path.read_bytes()
    name = f"spillover_seat_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        _search(path.parent)
        spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            # Not through the loader, whose bytecode cache misses an edit made within the same second.
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _search(folder: Path) -> None:
    """Let the code import its neighbours. The folder goes last, so that they cannot shadow a library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
