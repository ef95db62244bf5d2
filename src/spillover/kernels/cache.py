"""Compiled kernels, kept in the user's cache folder. The user's own Numba code is cached as before."""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from spillover.errors import InputError
from spillover.kernels.fingerprint import fingerprint
from spillover.util.files import write_atomically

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


class CachedDispatcher(CPUDispatcher):
    """Of the processes that miss the same code at once, one compiles it and the others read what it stores."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=dict(options))
        self._cache = DiskCache(function, options)

    def compile(self, sig: Any) -> Any:
        # Always Numba's lock first and the file's second, so that no two threads can wait for each other.
        with global_compiler_lock, self._cache.locks:
            return super().compile(sig)


class DiskCache(NullCache):
    """One file for each kernel and signature, named by its fingerprint: an edit can only miss, never find old code."""

    def __init__(self, function: Callable[..., Any], options: object) -> None:
        self._function = function
        self._options = options
        self.locks = ExitStack()  # taken on a miss, and held until the dispatcher has compiled or failed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        path = self._path(sig, target_context.codegen())
        stored = kept(path)
        if stored is None:
            from filelock import FileLock  # slow to import, and a warm cache needs none

            with suppress(OSError):  # a folder that cannot be written, or too long a wait
                self.locks.enter_context(FileLock(cache_folder() / "locks" / path.name, timeout=LONGEST_WAIT))
            stored = kept(path)
        if stored is None:
            compile_log.info("Compiling %s", self._function.__qualname__)
            return None
        return CompileResult._rebuild(target_context, *pickle.loads(stored))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # such code holds this process's addresses
            keep(self._path(sig, cres.codegen), serialize.dumps(cres._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        settings = [getattr(config, name) for name in ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")]
        digest = fingerprint(self._function, str(signature), codegen.magic_tuple(), self._options, settings)
        return cache_folder() / "kernels" / f"{self._function.__name__}-{digest[:32]}"
