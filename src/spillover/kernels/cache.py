"""Compiled kernels, kept in the user's cache folder. The user's own Numba code is cached as before."""

import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from spillover.errors import InputError
from spillover.files import write_atomically
from spillover.kernels.fingerprint import fingerprint

compile_log = logging.getLogger("spillover.compile")


def cache_folder() -> Path:
    return Path(os.environ.get("SPILLOVER_CACHE_DIR") or platformdirs.user_cache_dir("spillover"))


def keep(path: Path, data: bytes) -> None:
    """Store `data` in the cache if it can be written. Without a cache, every run compiles."""
    with suppress(InputError, OSError):
        write_atomically(path, data)


class DiskCache(NullCache):
    """One file for each kernel and signature, named by its fingerprint: an edit can only miss, never find old code."""

    def __init__(self, function: Callable[..., Any], options: object) -> None:
        self._function = function
        self._options = options

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            stored = pickle.loads(self._path(sig, target_context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            compile_log.info("Compiling %s", self._function.__qualname__)
            return None
        return CompileResult._rebuild(target_context, *stored)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # such code holds this process's addresses
            keep(self._path(sig, cres.codegen), serialize.dumps(cres._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        settings = [getattr(config, name) for name in ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")]
        digest = fingerprint(self._function, str(signature), codegen.magic_tuple(), self._options, settings)
        return cache_folder() / "kernels" / f"{self._function.__name__}-{digest[:32]}"
