"""Where jobs that need a processor are run: on this machine, or on a Dask cluster (`cluster`)."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Protocol

from spillover.errors import SeatError
from spillover.league.episodes import BotJob, TableJob
from spillover.league.outcomes import Played, Scored


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs run at once."""

    async def run_bots(self, job: BotJob) -> Scored: ...

    async def run_code(self, job: TableJob) -> Played:
        """SeatError if the episode failed."""

    def close(self) -> None: ...


class LocalWorkers:
    """Threads for the batch kernels, which hold no lock, and processes for users' code, which does."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        # A pool for each process, so that code which crashes its own fails no other episode.
        self._pools = [_one_process() for _ in range(count)]
        self._idle: asyncio.LifoQueue[int] = asyncio.LifoQueue()
        for number in range(count):
            self._idle.put_nowait(number)

    def capacity(self) -> int:
        return self._count

    async def run_bots(self, job: BotJob) -> Scored:
        return await asyncio.wrap_future(self._threads.submit(job))

    async def run_code(self, job: TableJob) -> Played:
        number = await self._idle.get()
        try:
            return await asyncio.wrap_future(self._pools[number].submit(job))
        except (BrokenExecutor, SeatError) as error:
            _end(self._pools[number])  # code that ran out of time is still running
            self._pools[number] = _one_process()
            if isinstance(error, SeatError):
                raise
            raise SeatError("The process that ran a player's code died.") from None
        finally:
            self._idle.put_nowait(number)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for pool in self._pools:
            _end(pool)


def _one_process() -> ProcessPoolExecutor:
    """It starts with its first job."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_live_as_long_as_the_run)


def _end(pool: ProcessPoolExecutor) -> None:
    for process in list((pool._processes or {}).values()):  # Python 3.14 calls this `kill_workers`
        process.kill()
    pool.shutdown(cancel_futures=True)


def _live_as_long_as_the_run() -> None:
    def watch() -> None:
        if run := multiprocessing.parent_process():
            run.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
