"""A limit on the requests in flight to one server, which gives way under rate limits."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Throttle:
    """The limit halves once for each burst of refusals, and grows back by one for each round of answers."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.limit = float(most)
        self.in_flight = 0
        self._round = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[int]:
        """Hold a place. It yields the ticket to show to `refused`."""
        place = asyncio.get_running_loop().create_future()
        self._waiting.append(place)
        self._admit()
        try:
            await place
            yield self._round
        finally:
            self.in_flight -= not place.cancelled()
            self._admit()

    def answered(self) -> None:
        self.limit = min(self.most, self.limit + 1 / self.limit)

    def refused(self, ticket: int) -> None:
        if ticket == self._round:
            self._round += 1
            self.limit = max(1, min(self.limit, self.in_flight) / 2)

    def _admit(self) -> None:
        while self._waiting and self.in_flight < int(self.limit):
            if not (place := self._waiting.popleft()).cancelled():
                place.set_result(None)
                self.in_flight += 1
