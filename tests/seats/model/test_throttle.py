"""The throttle against servers of several kinds, on a loop whose time jumps ahead instead of passing."""

import asyncio
import random
import selectors
import time
from dataclasses import dataclass, field

import pytest

from spillover.seats.clock import Clock
from spillover.seats.model.throttle import Throttle

WAIT = 600


@pytest.fixture
def run(monkeypatch):
    now = [0.0]

    class Skipping(selectors.DefaultSelector):
        def select(self, timeout=None):
            now[0] += timeout
            return []

    def run(coroutine):
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: now[0])
            with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(Skipping())) as runner:
                return runner.run(coroutine)

    return run


@dataclass
class Load:
    seconds: float = 0
    loads: list = field(default_factory=list)
    slowest: float = 0
    refusals: int = 0


async def drive(requests, slots, seconds, spread=0.0, refuses_past=None, ceiling=512):
    """A server with `slots`, each of which takes `seconds` over an answer, give or take a factor of e to `spread`."""
    throttle, server, chance, load = Throttle(6, ceiling), asyncio.Semaphore(slots), random.Random(1), Load()

    async def request():
        while True:
            async with throttle.slot():
                ticket, sent = throttle.sent(), time.monotonic()
                load.loads.append(throttle.in_flight)
                if refuses_past is None or throttle.in_flight <= refuses_past:
                    async with server:
                        await asyncio.sleep(seconds * chance.lognormvariate(0, spread))
                    load.slowest = max(load.slowest, time.monotonic() - sent)
                    return throttle.answered(ticket, WAIT)
                load.refusals += 1
                throttle.overloaded(ticket)
            await asyncio.sleep(1)

    await asyncio.gather(*(request() for _ in range(requests)))
    load.seconds = time.monotonic()
    return load


def test_it_starts_at_one_table_and_grows_ever_faster_up_to_its_ceiling(run):
    load = run(drive(3000, slots=10_000, seconds=1))
    assert max(load.loads[:6]) == 6
    assert max(load.loads) == 512
    assert load.seconds <= 10


def test_a_server_that_answers_one_request_at_a_time_is_never_sent_more_than_two_tables(run):
    assert max(run(drive(600, slots=1, seconds=1)).loads) == 12


def test_the_first_of_a_crowd_is_sent_before_the_last_is_written(run):
    throttle, steps = Throttle(6, 6), []

    async def request(number):
        async with throttle.slot():
            steps.append(("written", number))
            await asyncio.sleep(0)
            steps.append(("sent", number))

    async def crowd():
        await asyncio.gather(*map(request, range(6)))

    run(crowd())
    assert steps.index(("sent", 0)) < steps.index(("written", 5))


def test_answers_of_very_different_lengths_are_not_taken_for_a_queue(run):
    load = run(drive(20_000, slots=10_000, seconds=10, spread=0.7))
    assert max(load.loads) == 512
    assert load.seconds < 2 * 20_000 * 12.8 / 512


@pytest.mark.parametrize("spread", [0, 0.5])
@pytest.mark.parametrize(("slots", "seconds"), [(1, 1), (1, 15), (1, 50), (4, 30), (64, 20)])
def test_a_server_that_queues_is_kept_busy_and_no_request_nears_its_limit(run, slots, seconds, spread):
    load = run(drive(100 * slots + 500, slots, seconds, spread))
    assert load.slowest < WAIT
    assert load.seconds < 1.6 * (100 * slots + 500) * seconds / slots


def test_it_settles_near_a_rate_limit(run):
    load = run(drive(5000, slots=10_000, seconds=1, refuses_past=40))
    assert load.refusals < 500
    assert load.seconds < 2 * 5000 / 40


def test_a_clock_stands_still_in_our_own_queue(run):
    async def decide(clock):
        await asyncio.sleep(4)
        with clock.queueing():
            await asyncio.sleep(100)
        await asyncio.sleep(4)

    clock, short = Clock(10), Clock(7)
    run(clock.run(decide(clock)))
    assert (clock.used, clock.queued) == (8, 100)
    with pytest.raises(TimeoutError):
        run(short.run(decide(short)))
