"""Workers on a Dask cluster. Each needs Spillover and the game installed; players' own files are sent to it."""

import asyncio
import os
import secrets
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import distributed
from distributed import KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from spillover.errors import InputError, SeatError, SpilloverError
from spillover.league.plan.players import Entrant
from spillover.league.run.jobs import BotJob, TableJob
from spillover.league.run.workers import preloaded
from spillover.league.store.results import Played, Scored
from spillover.seats.code.importer import Code
from spillover.seats.code.preloading import Preloader

T = TypeVar("T")
CONNECT_SECONDS = 10
MOST_BYTES_SENT = 2**30
FOLDER = "spillover-players"


@dataclass
class Players(WorkerPlugin):
    """Lays the files out on every worker, those that join later included, as they lie on the run's machine."""

    name: str
    contents: dict[str, bytes]

    def setup(self, worker: Any) -> None:
        self.folder, self.preloader = Path(worker.local_directory, FOLDER, self.name), Preloader()
        for relative, data in self.contents.items():
            path = self.folder / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def teardown(self, worker: Any) -> None:
        self.preloader.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _play_on_worker(job: TableJob, plugin: str) -> Played:
    players = cast(Players, get_worker().plugins[plugin])
    return preloaded(_moved(job, players.folder.joinpath), players.preloader)()


def _moved(job: TableJob, move: Callable[[Path], Path]) -> TableJob:
    def moved(code: Code) -> Code:
        source = move(Path(code.source)).as_posix() if code.is_file else code.source
        return replace(code, source=source, folders=tuple(map(move, code.folders)))

    return replace(job, choices=[moved(seat) if isinstance(seat, Code) else seat for seat in job.choices])


class ClusterWorkers:
    def __init__(self, address: str, entrants: Iterable[Entrant]) -> None:
        sent = [(e.choice, e) for e in entrants if isinstance(e.choice, Code) and not e.choice.is_installed]
        paths = {path for _, entrant in sent for path in entrant.paths()}
        if sum(path.stat().st_size for path in paths) > MOST_BYTES_SENT:
            raise InputError("The players' files pass 1 GiB. Put them on the workers, and name them by 'revision'.")
        folders = [*(path.parent for path in paths), *(folder for code, _ in sent for folder in code.folders)]
        self._root = Path(os.path.commonpath(folders or [Path()]))
        contents = {path.relative_to(self._root).as_posix(): path.read_bytes() for path in paths}
        self._players = Players(f"league-{secrets.token_hex(8)}", contents)
        connect: Any = distributed.Client  # it has no annotations
        try:
            get_address_host_port(address)  # a client that is given a malformed one hangs at exit
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, NotImplementedError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._client.register_plugin(self._players, name=self._players.name)
        self._executor = self._client.get_executor(pure=False)
        self._capacity = max(1, sum(self._client.nthreads().values()))

    def capacity(self) -> int:
        return self._capacity

    async def run_bots(self, job: BotJob) -> Scored:
        return await self._run(job.__call__)

    async def run_code(self, job: TableJob) -> Played:
        job = _moved(job, lambda path: path.relative_to(self._root))
        return await self._run(partial(_play_on_worker, job, self._players.name))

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
            self._client.unregister_worker_plugin(self._players.name)
        self._client.close()
