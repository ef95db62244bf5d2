"""Coroutines from ordinary code, and blocking calls from coroutines."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any, TypeVar

from spillover.util.daemons import DaemonThreads

T = TypeVar("T")
MOMENT = 0.0005  # seconds


def run_to_end(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_on_another_thread(coroutine)
    return asyncio.run(coroutine)


def _run_on_another_thread(coroutine: Coroutine[Any, Any, T]) -> T:
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)  # after an interruption, let it wind down
    finally:
        loop.close()


async def result_of(outcome: Future[T]) -> T:
    """It holds up the loop for a moment first, since the way round through the loop outlasts a quick call."""
    with suppress(TimeoutError):
        return outcome.result(MOMENT)
    return await asyncio.wrap_future(outcome)


async def in_daemon_thread(call: Callable[[], T]) -> T:
    """As `asyncio.to_thread`, but a call that never returns keeps neither the loop nor the process alive."""
    with closing(DaemonThreads()) as threads:
        return await asyncio.wrap_future(threads.submit(call))
