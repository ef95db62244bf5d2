"""A game's kernels as a WebAssembly module, compiled on first use and then kept in the cache."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from spillover.errors import SpilloverError
from spillover.game import Game
from spillover.kernels.cache import cache_folder, compile_log, keep, kept
from spillover.kernels.compiler import OPTIONS
from spillover.kernels.fingerprint import fingerprint
from spillover.viewer.exports import exports_of

_COMPILER = Path(__file__).with_name("cross_compiler.py")


@cache
def module_of(game: Game) -> bytes:
    digest = fingerprint(tuple(exports_of(game).items()), OPTIONS, _COMPILER.read_bytes())
    path = cache_folder() / "wasm" / f"{game.name}-{digest[:32]}.wasm"
    module = kept(path)
    if module is None:
        compile_log.info("Compiling %s to WebAssembly", game.name)
        module = _compile_apart(game)
        keep(path, module)
    return module


def _compile_apart(game: Game) -> bytes:
    """Numba picks its target once, on import. In another process it can be one that does not depend on this machine."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "module.wasm")
        command = [sys.executable, "-P", "-m", f"{__package__}.{_COMPILER.stem}", game.name, str(target)]
        run = subprocess.run(command, env=inherited | settings, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise SpilloverError(f"The rules of {game.name} do not compile to WebAssembly:\n{run.stderr[-2000:]}")
        return target.read_bytes()
