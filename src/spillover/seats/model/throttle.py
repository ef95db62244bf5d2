"""A limit on the requests in flight to one server, which finds out how many that server really takes."""

import asyncio
import statistics
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

FEWEST_ANSWERS = 4  # in a round, or one long answer would decide it
SLOWER = 1.5  # a server that queues takes twice as long for twice as many, and one with room no longer
NOISE_SECONDS = 0.1
LONGEST_STEP = 8
SAFE_SHARE = 0.6  # of its time limit, for a request


@dataclass(eq=False)
class Round:
    """The requests that were admitted under one limit."""

    seconds: list[float] = field(default_factory=list)
    most_in_flight: int = 0
    greatest_share: float = 0
    """Of its time limit, that any of them took."""

    @property
    def usual_seconds(self) -> float:
        return max(NOISE_SECONDS, statistics.median(self.seconds))

    @property
    def safe_load(self) -> float:
        """The requests in flight at which none would near its time limit, even if the server queues them all."""
        return self.most_in_flight * SAFE_SHARE / max(self.greatest_share, 1e-9)


class Throttle:
    """The limit doubles after a round of prompt answers, and halves after a slower one or a burst of refusals.

    Until it first has to halve, its steps grow too: 2, 4 and then 8 times.

    A server that queues sends no refusal, so only the time that its answers take can show it. Each round is compared
    with the one before, because how long an answer should take depends on the model, the game and the turn.
    """

    def __init__(self, first: int, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = min(first, ceiling)
        self.in_flight = 0
        self._round = Round()
        self._before: Round | None = None
        self._step, self._has_met_strain = 1, False
        self._refused_at: int | None = None
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._is_admitting = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        place = asyncio.get_running_loop().create_future()
        self._waiting.append(place)
        self._admit()
        try:
            await place
            yield
        finally:
            self.in_flight -= not place.cancelled()
            self._admit()

    def sent(self) -> tuple[Round, float]:
        """The ticket to show to `answered` or `overloaded`."""
        self._round.most_in_flight = max(self._round.most_in_flight, self.in_flight)
        return self._round, time.monotonic()

    def answered(self, ticket: tuple[Round, float], time_limit: float) -> None:
        its_round, seconds = ticket[0], time.monotonic() - ticket[1]
        if its_round is self._round:
            its_round.seconds.append(seconds)
            its_round.greatest_share = max(its_round.greatest_share, seconds / time_limit)
            if len(its_round.seconds) >= max(FEWEST_ANSWERS, its_round.most_in_flight):
                self._judge(its_round)

    def overloaded(self, ticket: tuple[Round, float]) -> None:
        """The server refused the request for its load, or never got to it."""
        if ticket[0] is self._round:
            self._refused_at = min(self.limit, self._round.most_in_flight)
            self._back_off(self._refused_at, self._before)

    def _judge(self, finished: Round) -> None:
        before, self._before = self._before or finished, finished
        load, slowdown = min(self.limit, finished.most_in_flight), finished.usual_seconds / before.usual_seconds
        # Fewer requests made for quicker answers, but not yet for safe ones.
        still_queues = slowdown < 1 / SLOWER and finished.safe_load < 2 * load
        if slowdown > SLOWER or still_queues:
            self._back_off(load, before)
            return
        self._step = 2 if self._has_met_strain else min(2 * self._step, LONGEST_STEP)
        safe = int(min(self._step * load, finished.safe_load, before.safe_load))
        if self._refused_at is not None:  # creep past a rate limit, since each refusal costs a pause
            safe = min(safe, max(self._refused_at * 3 // 4, load + 1 + load // 8))
        self._start_round(max(self.limit, safe))

    def _back_off(self, load: int, before: Round | None) -> None:
        """Halve, or go back to the load of the round before if that was less."""
        self._has_met_strain = True
        self._start_round(min(load // 2, before.most_in_flight if before else load))

    def _start_round(self, limit: int) -> None:
        self.limit, self._round = max(1, min(self.ceiling, limit)), Round()
        self._admit()

    def _admit(self) -> None:
        """One for each pass of the event loop. A crowd would be written and sent in step, all as late as the last."""
        if self._waiting and self.in_flight < self.limit and not self._is_admitting:
            self._is_admitting = True
            self._waiting[0].get_loop().call_soon(self._admit_next)

    def _admit_next(self) -> None:
        if self.in_flight < self.limit and not (place := self._waiting.popleft()).cancelled():
            place.set_result(None)
            self.in_flight += 1
        self._is_admitting = False
        self._admit()
