"""The files on which a player's code depends."""

import hashlib
import inspect
from collections.abc import Iterable
from modulefinder import ModuleFinder
from pathlib import Path

from spillover.errors import InputError
from spillover.seats.loading import load_player


def modules_of(source: str, name: str) -> dict[str, Path]:
    """The code's own file, under the name "", and the modules beside it that it imports. It must load."""
    player = load_player(source, name)
    if not source.lower().endswith(".py"):
        file = getattr(inspect.getmodule(player), "__file__", None)
        return {"": Path(file)} if file else {}
    finder = ModuleFinder(path=[str(Path(source).parent)])
    try:
        finder.run_script(source)
    except (SyntaxError, ImportError, AttributeError) as error:  # the last is how it meets a namespace package
        if isinstance(error, SyntaxError):
            raise InputError(f"{error.filename}, which {source} imports, has a syntax error: {error}.") from None
    files = {module: getattr(found, "__file__", None) for module, found in finder.modules.items()}
    return {module.replace("__main__", ""): Path(file) for module, file in files.items() if file}


def files_under(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"The key 'files' names {path}, which does not exist.")
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def digest_of(files: Iterable[Path]) -> str:
    """Of their contents alone, so that a folder can move. Python's line endings do not count."""
    digest = hashlib.sha256()
    for path in files:
        if path.suffix == ".py":
            digest.update(hashlib.sha256(b"\n".join(path.read_bytes().splitlines())).digest())
        else:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def check_no_module_is_shadowed(modules: Iterable[tuple[str, Path]]) -> None:
    """One process has one module of a name, so two players would silently share whichever was imported first."""
    first: dict[str, Path] = {}
    for name, path in modules:
        if name and digest_of([first.setdefault(name, path)]) != digest_of([path]):
            raise InputError(
                f"Two players import different modules named '{name}': {first[name]} and {path}. Rename one."
            )
