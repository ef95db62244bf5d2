"""Workers on a Dask cluster. Each needs Spillover and the game installed; players' own files are sent to it."""

import asyncio
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import distributed
from distributed import KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from spillover.errors import InputError, SeatError, SpilloverError
from spillover.league.entrants import Entrant
from spillover.league.episodes import BotJob, TableJob
from spillover.league.outcomes import Played, Scored

T = TypeVar("T")
CONNECT_SECONDS = 10
MOST_BYTES_SENT = 2**30
FOLDER = "spillover-players"


@dataclass
class PlayersFiles(WorkerPlugin):
    """Lays the files out on every worker, those that join later included, as they lie on the run's machine."""

    name: str
    contents: dict[str, bytes]

    def setup(self, worker: Any) -> None:
        _forget_modules_in(Path(worker.local_directory, FOLDER))  # an earlier run's, which may have the same names
        for relative, data in self.contents.items():
            path = Path(worker.local_directory, FOLDER, self.name, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(Path(worker.local_directory, FOLDER, self.name), ignore_errors=True)


def _forget_modules_in(folder: Path) -> None:
    inside = str(folder.resolve())
    sys.path[:] = [entry for entry in sys.path if not entry.startswith(inside)]
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(inside):
            del sys.modules[name]


def _play_on_worker(job: TableJob, files: str, relative: dict[str, str]) -> Played:
    folder = Path(get_worker().local_directory, FOLDER, files)
    choices = [
        str(folder / relative[seat]) if isinstance(seat, str) and seat in relative else seat for seat in job.choices
    ]
    return replace(job, choices=choices)()


class ClusterWorkers:
    def __init__(self, address: str, entrants: Iterable[Entrant]) -> None:
        from_files = [entrant for entrant in entrants if str(entrant.choice).rpartition(":")[0].lower().endswith(".py")]
        paths = {path for entrant in from_files for path in (*entrant.modules.values(), *entrant.files)}
        if sum(path.stat().st_size for path in paths) > MOST_BYTES_SENT:
            raise InputError("The players' files pass 1 GiB. Put them on the workers, and name them by 'revision'.")
        root = Path(os.path.commonpath([path.parent for path in paths] or [Path()]))
        self._relative = {str(e.choice): Path(str(e.choice)).relative_to(root).as_posix() for e in from_files}
        contents = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
        self._files = PlayersFiles(f"league-{secrets.token_hex(8)}", contents)
        connect: Any = distributed.Client  # it has no annotations
        try:
            get_address_host_port(address)  # a client that is given a malformed one hangs at exit
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, NotImplementedError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._client.register_plugin(self._files, name=self._files.name)
        self._executor = self._client.get_executor(pure=False)
        self._capacity = max(1, sum(self._client.nthreads().values()))

    def capacity(self) -> int:
        return self._capacity

    async def run_bots(self, job: BotJob) -> Scored:
        return await self._run(job.__call__)

    async def run_code(self, job: TableJob) -> Played:
        return await self._run(partial(_play_on_worker, job, self._files.name, self._relative))

    async def _run(self, call: Callable[[], T]) -> T:
        """Dask may run a task twice, which is harmless: only this process writes results."""
        try:
            result: T = await asyncio.wrap_future(self._executor.submit(call))
        except KilledWorker:
            raise SeatError("Several Dask workers died as they ran it.") from None
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise SpilloverError("The Dask scheduler is gone. Repeat the command to resume.") from None
        return result

    def close(self) -> None:
        if self._client.status == "running":
            self._client.unregister_worker_plugin(self._files.name)
        self._client.close()
