"""The files on which a player depends."""

import ast
import codecs
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from spillover.errors import InputError
from spillover.seats.code.importer import is_library


def imported_from(folder: Path, files: Iterable[Path], package: str | None = None) -> dict[str, Path]:
    """The modules in `folder` that these files import, at any depth and also inside functions. Or only a package's."""
    modules: dict[str, Path] = {}
    unread = [file for file in files if file.suffix.lower() == ".py"]
    while unread:
        for parts in _imports(unread.pop(), folder):
            module, stem = ".".join(parts), folder.joinpath(*parts)
            for file in stem / "__init__.py", stem.with_name(f"{stem.name}.py"):
                if module not in modules and package in (None, parts[0]) and file.is_file():
                    modules[module] = file
                    unread.append(file)
    return modules


def with_their_imports(modules: Mapping[str, Path]) -> set[Path]:
    """Their files, and what those import from the folders in which the modules were found."""
    by_home: dict[tuple[Path, str | None], list[Path]] = {}
    for name, file in modules.items():
        package = name.partition(".")[0] if is_library(file) else None
        by_home.setdefault((home_of(name, file), package), []).append(file)
    imported = [imported_from(home, files, package) for (home, package), files in by_home.items()]
    return {file for found in (modules, *imported) for file in found.values()}


def home_of(module: str, file: Path) -> Path:
    """The folder from which the module is imported under that name."""
    return file.parents[min(module.count(".") + (file.stem == "__init__"), len(file.parents) - 1)]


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


def digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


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


class FileSet:
    """Tells whether files and folders still hold what they did. It reads them again only if they were touched."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._stamps = self._stamps_now()
        self.digest = digest_of(self.files)

    @property
    def files(self) -> list[Path]:
        return [file for file, _ in self._stamps]

    def holds(self) -> bool:
        try:
            if (stamps := self._stamps_now()) != self._stamps:
                if digest_of(file for file, _ in stamps) != self.digest:
                    return False
                self._stamps = stamps
        except (InputError, OSError):
            return False
        return True

    def _stamps_now(self) -> list[tuple[Path, tuple[int, ...]]]:
        stats = [(file, file.stat()) for path in self._paths for file in files_under(path)]
        return [(file, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)) for file, stat in stats]
