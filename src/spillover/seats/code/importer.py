"""Finding a player's code. Loading changes how a process imports, so only the player's own process does it."""

import hashlib
import importlib
import pickle
import sys
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from spillover.errors import InputError, unknown
from spillover.seats.code.calling import describe_failure
from spillover.util.files import expand_home


@dataclass(frozen=True)
class Code:
    """A player's code, as another process can find it."""

    source: str
    """`path/to/file.py` or `package.module`. For `pickled` code, only what messages call it."""

    name: str
    folders: tuple[Path, ...] = ()
    """Where its modules lie, other than beside a file or on the search path."""

    pickled: bytes | None = field(default=None, repr=False)
    fork_server: str | None = None
    """The address of a process that has it loaded."""

    @property
    def is_file(self) -> bool:
        return self.source.lower().endswith(".py")

    @property
    def is_installed(self) -> bool:
        """Whether it is found on the search path alone."""
        return not (self.is_file or self.folders)


def load_player(code: Code) -> Callable[..., Any]:
    source = code.source
    if code.is_file and not expand_home(source).is_file():
        raise InputError(f"The seat's file {source} does not exist.")
    try:
        if code.pickled:
            _search(code.folders)
            return pickle.loads(code.pickled)  # type: ignore[no-any-return]
        module = _import_file(expand_home(source).resolve()) if code.is_file else _import_module(code)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise InputError(
                f"There is no module '{source}'. A seat with a colon is a model such as openai:MODEL, "
                "path/to/file.py:name or package.module:name."
            ) from None
        raise InputError(f"The seat's code, {source}, failed as it loaded: {describe_failure(error)}") from error
    player = getattr(module, code.name, None)
    if not callable(player):
        offered = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise unknown(f"function or class in {source}:", code.name, offered)
    return player  # type: ignore[no-any-return]


def is_library(path: Path) -> bool:
    """Whether the path belongs to Python, to Spillover or to an installed package, and so not to a player."""
    homes = Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2]
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(map(path.is_relative_to, homes))


def _import_module(code: Code) -> ModuleType:
    _search(code.folders, package=code.source.partition(".")[0])
    sys.path.append(str(Path.cwd()))
    return importlib.import_module(code.source)


def _import_file(path: Path) -> ModuleType:
    """Under a name that no other module has."""
    _search([path.parent])
    name = f"spillover_seat_{hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]}"
    loader = _SourceLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def _search(folders: Sequence[Path], package: str = "") -> None:
    sys.path.extend(map(str, folders))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _NeighbourFinder(list(map(str, folders)), package))


@dataclass
class _NeighbourFinder:
    """A player's neighbours come before the modules of the script that started it, but cannot shadow a library."""

    folders: list[str]
    package: str
    """The player's own, which does come before a library."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if path is None and (name == self.package or not (spec and spec.origin and is_library(Path(spec.origin)))):
            neighbour = PathFinder.find_spec(name, self.folders)
            spec = neighbour if neighbour and neighbour.origin else spec
        if spec and isinstance(spec.loader, SourceFileLoader) and not is_library(Path(spec.loader.path)):
            spec.loader = _SourceLoader(name, spec.loader.path)
        return spec


class _SourceLoader(SourceFileLoader):
    """It passes over cached bytecode, which misses an edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)
