"""A plan's seat that is a user's code: where it is found, and what makes it this player and no other."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cloudpickle

from spillover.errors import InputError, SeatError, brief
from spillover.league.plan.definitions import Definition
from spillover.league.plan.sources import FileSet, digest_of, home_of, imported_from, with_their_imports
from spillover.seats.code.importer import Code, is_library
from spillover.seats.code.preloading import Loaded, try_loading
from spillover.seats.code.settings import settings_of
from spillover.seats.spec import SeatSpec


@dataclass(frozen=True)
class CodePlayer:
    code: Code
    shown: str
    source: str
    """A digest of its own file with the neighbours that it names, or of its definition."""

    modules: FileSet
    """Every module of the user's that it is known to import."""


def code_in_file(file: Path, name: str, wait: float) -> CodePlayer:
    code = Code(str(file), name)
    loaded = _tried(code, wait)
    return _by_file(code, file, _under([file.parent], loaded.modules.values()))


def code_in_module(module: str, name: str, folder: Path, wait: float) -> CodePlayer:
    """A package in `folder` comes before one that is installed."""
    stem = folder.joinpath(*module.split("."))
    file = stem.with_name(f"{stem.name}.py").resolve()
    if file.is_file():
        code = Code(module, name, (folder, file.parent))
    else:
        code = Code(module, name, (folder,) if (stem / "__init__.py").is_file() else ())
    loaded = _tried(code, wait)
    own = {key: path for key, path in loaded.modules.items() if key.partition(".")[0] == module.partition(".")[0]}
    homes = [home_of(key, path) for key, path in own.items() if not is_library(path)]
    modules = with_their_imports(own) | _under(homes, loaded.modules.values())
    if file.is_file():
        return _by_file(code, file, modules)
    defining = [loaded.defined_in] if loaded.defined_in else []
    return CodePlayer(code, f"{module}:{name}", digest_of(defining), _snapshot({*modules, *defining}))


def code_of(player: Callable[..., Any], wait: float) -> CodePlayer:
    """What a script or notebook defines travels as it is now. What it imports is imported again."""
    name = SeatSpec.of(player).name
    try:
        definition, pickled = Definition(player), cloudpickle.dumps(player)
    except InputError:
        raise
    except Exception as error:  # an object's own methods decide what is raised
        raise InputError(
            f"The seat {name} cannot be sent to another process: {brief(error)}. Make that object in a class's "
            "constructor, or put the player in a file and give the seat as 'FILE.py:NAME'."
        ) from None
    used = {module: file for module in definition.modules if (file := _users_file(module))}
    homes = sorted({home_of(module, file) for module, file in used.items()})
    code = Code(name, name, tuple(homes), pickled)
    loaded = _tried(code, wait)
    sent_whole = getattr(player, "__self__", player)
    for setting, digest in settings_of(loaded.modules, besides=sent_whole).items():
        if loaded.settings.get(setting, digest) != digest:
            raise InputError(
                f"{setting} is not what its file now gives, and a league imports the file again. Reload the module, "
                "pass the value as an argument, or give the seat as 'FILE.py:NAME'."
            )
    modules = with_their_imports(used) | _under(homes, loaded.modules.values())
    return CodePlayer(code, name, definition.digest, _snapshot(modules))


def _tried(code: Code, wait: float) -> Loaded:
    try:
        return try_loading(code, wait)
    except SeatError as error:
        raise InputError(f"The seat {code.source} cannot play: {error}.") from None


def _by_file(code: Code, file: Path, modules: set[Path]) -> CodePlayer:
    named = [file, *(path for _, path in sorted(imported_from(file.parent, [file]).items()))]
    return CodePlayer(code, f"{file.name}:{code.name}", digest_of(named), _snapshot({*named, *modules}))


def _under(folders: list[Path], files: Iterable[Path]) -> set[Path]:
    return {file for file in files if any(map(file.is_relative_to, folders))}


def _snapshot(files: set[Path]) -> FileSet:
    return FileSet(sorted(files, key=lambda file: (file.name, file)))  # an order that outlasts moving the folder


def _users_file(module: str) -> Path | None:
    if not module or module == "__main__":
        return None
    try:
        spec = getattr(sys.modules[module], "__spec__", None) if module in sys.modules else find_spec(module)
    except ImportError:
        return None
    file = Path(spec.origin).absolute() if spec and spec.origin and spec.has_location else None
    return file if file and not is_library(file) else None
