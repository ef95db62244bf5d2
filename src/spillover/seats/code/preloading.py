"""Loading a player's code once, in a process that is then forked for each seat and episode."""

import importlib
import inspect
import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from spillover.errors import SeatError
from spillover.seats.code.answering import play_for
from spillover.seats.code.forks import listen_for_forks, serve_forks
from spillover.seats.code.importer import Code, is_library
from spillover.seats.code.player_process import await_step, load_for, load_in
from spillover.seats.code.processes import GRACE_SECONDS, Child, Parent, start_child
from spillover.seats.code.randomness import Generators
from spillover.seats.code.settings import settings_of

T = TypeVar("T")
LONGEST_WARM_UP = 120  # seconds


@dataclass(frozen=True)
class Loaded:
    """What a process found as it loaded the code."""

    defined_in: Path | None
    modules: dict[str, Path]
    """All that it imported, other than libraries that the code is no part of."""

    settings: dict[str, str]
    """For pickled code, what `settings_of` gave for those modules."""


def try_loading(code: Code, wait: float) -> Loaded:
    child = start_child(_load_and_report)
    loaded: Loaded = load_in(child, code, wait)
    child.close(GRACE_SECONDS)
    return loaded


class Preloader:
    """Holds a fork server for each player's code that can have one. Any thread may use it."""

    def __init__(self) -> None:
        self._servers: dict[Code, Child] = {}
        self._preloaded: dict[Code, Code] = {}
        self._locks: dict[Code, threading.Lock] = {}
        self._closed = False

    def preloaded(self, choices: list[T | Code], wait: float) -> list[T | Code]:
        """The same seats, with the address of a fork server in each that has one."""
        return [self._preload(choice, wait) if isinstance(choice, Code) else choice for choice in choices]

    def close(self) -> None:
        self._closed = True
        for code, server in list(self._servers.items()):
            server.close(GRACE_SECONDS if code in self._preloaded else 0)

    def _preload(self, code: Code, wait: float) -> Code:
        with self._locks.setdefault(code, threading.Lock()):
            if self._closed:
                raise SeatError("The run has ended.")
            known = self._preloaded.get(code)
            if known and not (known.fork_server and self._servers[code].has_ended):
                return known
            server = self._servers[code] = start_child(_load_and_serve)
            try:
                load_in(server, code, wait)
                address = await_step(server, "load", max(wait, LONGEST_WARM_UP))
            except SeatError as error:
                raise SeatError(f"{Path(code.source).name}:{code.name} cannot play: {error}.") from None
            if address is None:
                server.close(GRACE_SECONDS)
            self._preloaded[code] = replace(code, fork_server=address)
            return self._preloaded[code]


def _load_and_report(parent: Parent) -> None:
    code, player = load_for(parent)
    modules = _modules_of(code)
    parent.send(Loaded(_file_of(inspect.getmodule(player)), modules, settings_of(modules) if code.pickled else {}))


def _load_and_serve(parent: Parent) -> None:
    """It sends its address, or None if a fork would not behave as a new process does."""

    def play(referee: Parent) -> None:
        generators.renew()
        play_for(referee, player)

    generators, files = Generators(), _open_files()
    code, player = load_for(parent)
    parent.send(None)
    _warm_up(code, player)
    if sys.platform == "linux" and generators.note_loaded() and _open_files() == files and _has_one_thread():
        listener = listen_for_forks()
        parent.send(listener.getsockname().decode())
        serve_forks(parent, listener, play)
    else:
        parent.send(None)


def _warm_up(code: Code, player: object) -> None:
    """Spillover and Numba put off seconds of work until their first use, which would be in every fork."""
    namespaces = [vars(sys.modules[name]) for name in _modules_of(code)]
    namespaces += [getattr(member, "__globals__", {}) for member in (player, *getattr(player, "__dict__", {}).values())]
    package = sys.modules["spillover"]
    if "spillover.games" in sys.modules or any(value is package for names in namespaces for value in names.values()):
        from spillover.games import find_game, game_names

        importlib.import_module("spillover.episode")
        for name in game_names():
            with suppress(Exception):  # it may well be a game that this player never plays
                find_game(name)
    if numba := sys.modules.get("numba.core.registry"):
        numba.cpu_target.target_context.refresh()


def _open_files() -> int:
    """Forks would share the position in a file that was left open, and the stream of a socket or a pipe."""
    return len(list(Path("/proc/self/fd").glob("*")))


def _has_one_thread() -> bool:
    """A fork has none of the other threads, and would wait for them for ever. CUDA and OpenMP start some."""
    if not (trial := os.fork()):  # OpenBLAS, which NumPy loads, is ready for forks: it now stops its own
        os._exit(0)
    os.waitpid(trial, 0)
    return len(list(Path("/proc/self/task").iterdir())) == 1


def _modules_of(code: Code) -> dict[str, Path]:
    package = code.source.partition(".")[0] if not code.is_file else None
    files = {name: file for name, module in list(sys.modules.items()) if (file := _file_of(module))}
    return {name: file for name, file in files.items() if name.partition(".")[0] == package or not is_library(file)}


def _file_of(module: object) -> Path | None:
    file = inspect.getattr_static(module, "__file__", None)  # asking a lazy module would load it
    return Path(file).absolute() if isinstance(file, str) and Path(file).is_file() else None
