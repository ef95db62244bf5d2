"""Reading the files that people name, and writing files so that a reader never sees half of one."""

import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from spillover.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well."""
    check_writable(path)
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with _failure_named(path):
            with _synced(draft.open("xb")) as file:
                yield file
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def append(path: Path, data: bytes) -> None:
    """Unlike the others, this can leave a part of `data` at the file's end."""
    with _failure_named(path), _synced(path.open("ab")) as file:
        file.write(data)


@contextmanager
def _synced(file: BinaryIO) -> Iterator[BinaryIO]:
    with file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _failure_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # it names the draft, or no file at all
        raise OSError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_json_lines(path: Path, rows: Iterable[object]) -> int:
    """Returns how many there were. The file is ASCII, so nothing that a player said can break a line."""
    written = 0
    with replacing(path) as file:
        for row in rows:
            file.write(json.dumps(row).encode() + b"\n")
            written += 1
    return written


def expand_home(path: str | os.PathLike[str]) -> Path:
    """As a shell does. `Path.expanduser` raises for a name such as `~draft.toml`, in which `~` starts no user's."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_text(path: Path, limit: int) -> str:
    """A UTF-8 file as people save it: with or without a byte order mark, and with any line endings."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.")
    if len(text) > limit:
        raise InputError(f"{path} is longer than the limit of {limit:,} characters.")
    return text


def check_writable(path: Path) -> None:
    """Make the folder of `path`, and refuse a path that a file cannot be written to."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        probe = path.with_name(f".{secrets.token_hex(8)}.part")
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        reason = "part of its folder's path is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"Cannot write {path}: {reason}.") from error
