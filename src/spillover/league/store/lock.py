"""One run at a time in a folder. SQLite's lock is the system's own everywhere, so it ends with its process."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spillover.errors import InputError

LOCK_NAME = "league.lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    path = folder / LOCK_NAME
    with ExitStack() as held:
        try:
            held.enter_context(_exclusive(path))
        except sqlite3.DatabaseError as error:
            if not _has_locks(folder):
                raise InputError(f"Files in {folder} cannot be locked. Give --out a folder on a local disk.") from None
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"Another run is using {folder}. Its standings can be read meanwhile.") from None
            raise InputError(f"Cannot lock {path}: {error}. It holds no results, and can be deleted.") from None
        yield


@contextmanager
def _exclusive(path: Path) -> Iterator[None]:
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield


def _has_locks(folder: Path) -> bool:
    """SQLite calls a file system without them busy too. But nobody else can hold a new file."""
    try:
        with TemporaryDirectory(dir=folder) as fresh, _exclusive(Path(fresh, LOCK_NAME)):
            return True
    except sqlite3.DatabaseError:
        return False
