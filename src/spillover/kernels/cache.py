"""Compiled code, kept in the user's cache folder. The user's own Numba code is cached as before."""

import gc
import hashlib
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from spillover.errors import InputError
from spillover.util.files import write_atomically

Compiled = TypeVar("Compiled")

compile_log = logging.getLogger("spillover.compile")

LAYOUT = "2"  # releases share the cache folder, and each reads only files of its own layout
CHECKSUM_BYTES = hashlib.sha256().digest_size
LONGEST_WAIT = 120  # seconds, for another process that is compiling: it may have been suspended


def cache_folder() -> Path:
    return Path(os.environ.get("SPILLOVER_CACHE_DIR") or platformdirs.user_cache_dir("spillover")) / LAYOUT


def keep(path: Path, data: bytes) -> None:
    """Store `data` in the cache if it can be written. Without a cache, every run compiles."""
    with suppress(InputError, OSError):
        write_atomically(path, hashlib.sha256(data).digest() + data)


def kept(path: Path) -> bytes | None:
    """What `keep` stored at `path`, or None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def compiled_once(name: str, build: Callable[[], Compiled]) -> Compiled:
    """The code of this name, from the cache. Of the processes that miss it at once, one builds it for all.

    The name must hold a fingerprint of all that the code depends on, so that an edit can only miss.
    """
    path = cache_folder() / name
    stored = kept(path)
    with ExitStack() as held:
        if stored is None:
            from filelock import FileLock  # slow to import, and a warm cache needs none

            with suppress(OSError):  # a folder that cannot be written, or too long a wait
                held.enter_context(FileLock(cache_folder() / "locks" / name, timeout=LONGEST_WAIT))
            stored = kept(path)
        if stored is not None:
            return pickle.loads(stored)  # type: ignore[no-any-return]
        compile_log.info("Compiling %s", name)
        if gc.isenabled():  # it would sweep Numba's many objects again and again
            gc.disable()
            held.callback(gc.enable)
        code = build()
        if not getattr(code, "holds_addresses", False):
            with suppress(pickle.PicklingError, AttributeError):  # it returns a class that no other process can find
                keep(path, pickle.dumps(code))
        return code
