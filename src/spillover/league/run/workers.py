"""Where jobs that need a processor are run: on this machine, or on a Dask cluster (`cluster`)."""

import asyncio
import traceback
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Protocol

from spillover.errors import SeatError, SpilloverError
from spillover.league.run.jobs import BotJob, TableJob
from spillover.league.store.results import Played, Scored
from spillover.seats.code.importer import Code
from spillover.seats.code.preloading import Preloader
from spillover.seats.code.processes import Child, Parent, start_child
from spillover.util.threads import in_daemon_thread

MOST_TABLES_WITH_FORKS = 48  # each seat takes two of the 1,024 files that a process may usually have open


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs run at once."""

    async def run_bots(self, job: BotJob) -> Scored: ...

    async def run_code(self, job: TableJob) -> Played:
        """SeatError if the episode failed."""

    def close(self) -> None: ...


class LocalWorkers:
    """Threads for the batch kernels, which hold no lock, and processes for referees, which do.

    No player's code runs in a worker: each seat has a process of its own.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._preloader = Preloader()
        self._room = asyncio.Semaphore(count)
        self._idle: list[Child] = []

    def capacity(self) -> int:
        return self._count

    async def run_bots(self, job: BotJob) -> Scored:
        return await asyncio.wrap_future(self._threads.submit(job))

    async def run_code(self, job: TableJob) -> Played:
        async with self._room:
            worker = self._idle.pop() if self._idle else start_child(_run_jobs)
            try:
                return await in_daemon_thread(partial(self._run_on, worker, job))
            except EOFError:
                worker.close()
                raise SeatError("The process that refereed it died.") from None
            except asyncio.CancelledError:
                worker.close()
                raise
            finally:
                if not worker.has_ended:
                    self._idle.append(worker)

    def close(self) -> None:
        for worker in self._idle:
            worker.close()
        self._preloader.close()
        self._threads.shutdown(cancel_futures=True)

    def _run_on(self, worker: Child, job: TableJob) -> Played:
        worker.send(preloaded(job, self._preloader))
        played: Played = worker.receive()
        return played


class CodeBesideModels:
    """Code at tables with a model, which this process referees. They spend long waiting, so many are open at once."""

    def __init__(self, workers: int) -> None:
        self._preloader = Preloader()
        self._forked, self._loaded_anew = asyncio.Semaphore(MOST_TABLES_WITH_FORKS), asyncio.Semaphore(workers)

    @asynccontextmanager
    async def seated(self, job: TableJob) -> AsyncIterator[TableJob]:
        """The job with its code preloaded, once there is room for its processes."""
        if not any(isinstance(choice, Code) for choice in job.choices):
            yield job
            return
        job = await in_daemon_thread(partial(preloaded, job, self._preloader))
        all_fork = all(choice.fork_server for choice in job.choices if isinstance(choice, Code))
        async with self._forked if all_fork else self._loaded_anew:
            yield job

    def close(self) -> None:
        self._preloader.close()


def preloaded(job: TableJob, preloader: Preloader) -> TableJob:
    """It blocks while code loads."""
    return replace(job, choices=preloader.preloaded(job.choices, job.wait))


def _run_jobs(run: Parent) -> None:
    while job := run.receive():
        try:
            run.send(job())
        except SpilloverError as error:
            run.send(error)
        except Exception:
            run.send(RuntimeError(f"A worker failed:\n{traceback.format_exc()}"))
