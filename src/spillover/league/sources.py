"""The files on which a player's code depends."""

import ast
import codecs
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

from spillover.errors import InputError
from spillover.seats.loading import load_player


def modules_of(source: str, name: str) -> dict[str, Path]:
    """The code's own file, under the name "", and the modules beside it that it imports. It must load."""
    player = load_player(source, name)
    if not source.lower().endswith(".py"):
        file = getattr(inspect.getmodule(player), "__file__", None)
        return {"": Path(file)} if file else {}
    folder = Path(source).parent
    modules, unread = {"": Path(source)}, [Path(source)]
    while unread:
        for parts in _imports(unread.pop(), folder):
            module, stem = ".".join(parts), folder.joinpath(*parts)
            for file in stem / "__init__.py", stem.with_name(f"{stem.name}.py"):
                if module not in modules and file.is_file():
                    modules[module] = file
                    unread.append(file)
    return modules


def _imports(file: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    """Every dotted name that the file may import. The standard `modulefinder` fails on a folder with no __init__."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file}, which a player imports, is not valid Python: {error}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package: tuple[str, ...] = ()
            if isinstance(node, ast.ImportFrom):
                package = file.relative_to(folder).parts[: -node.level] if node.level else ()
                package += tuple(node.module.split(".")) if node.module else ()
            for alias in node.names:
                parts = (*package, *alias.name.split("."))
                yield from (parts[:length] for length in range(1, len(parts) + 1))


def files_under(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"The key 'files' names {path}, which does not exist.")
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def digest_of(files: Iterable[Path]) -> str:
    """Of their contents alone, so that a folder can move. Python's line endings, mark and last blanks do not count."""
    digest = hashlib.sha256()
    for path in files:
        if path.suffix.lower() == ".py":
            lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip().splitlines()
            digest.update(hashlib.sha256(b"\n".join(lines)).digest())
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
