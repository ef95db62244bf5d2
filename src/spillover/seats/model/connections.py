"""What the model seats of one run share: the connections, a throttle for each server, and the account."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from types import TracebackType
from typing import TYPE_CHECKING, Self

from spillover.seats.base import Attempt
from spillover.seats.clock import Clock
from spillover.seats.model.account import Account
from spillover.seats.model.options import Model
from spillover.seats.model.throttle import Throttle
from spillover.seats.usage import Usage

if TYPE_CHECKING:
    from spillover.seats.model.client import Client
    from spillover.seats.model.wire import HttpClients

REQUESTS_PER_SERVER = 512


@dataclass
class Call:
    """How one request ended. Whoever sends it fills this in."""

    usage: Usage | None = None
    """What the server counted; an empty Usage if it refused or was not reached. None if the call never returned."""

    answered: bool = False
    overloaded: bool = False
    """The server refused it for its load, or kept it past its time."""


class Connections:
    """Use it as an asynchronous context manager, on one event loop. It costs nothing until a model seat needs it."""

    def __init__(
        self, account: Account | None = None, *, seats: int = 1, requests_per_server: int = REQUESTS_PER_SERVER
    ) -> None:
        """A server is first sent as many requests at once as one table has `seats`."""
        self.account = account or Account()
        self.throttles: dict[str, Throttle] = {}
        self._first, self._ceiling = seats, requests_per_server
        self._http: HttpClients | None = None
        self._clients: dict[str, Client] = {}

    def client(self, model: Model) -> "Client":
        from spillover.seats.model.client import Client
        from spillover.seats.model.wire import HttpClients

        self._http = self._http or HttpClients()
        if (options := model.model_dump_json()) not in self._clients:
            self._clients[options] = Client(model, self._http)
        return self._clients[options]

    def throttle(self, model: Model) -> Throttle:
        return self.throttles.setdefault(model.address(), Throttle(self._first, self._ceiling))

    @asynccontextmanager
    async def call(
        self, model: Model, worst_case: float | None, time_limit: float, clock: Clock, attempt: Attempt
    ) -> AsyncIterator[Call]:
        """Wait until the server has room for one request and the account covers it. Then charge what came of it."""
        throttle, call = self.throttle(model), Call()
        async with AsyncExitStack() as held:
            with clock.queueing():
                await held.enter_async_context(throttle.slot())
                reserve = await self.account.reserve(model, worst_case)
            ticket, time_limit = throttle.sent(), min(time_limit, clock.left)
            try:
                yield call
            finally:
                if call.usage is None:
                    self.account.keep(reserve)
                    attempt.charge(Usage(unsettled=None if worst_case is None else reserve.amount))
                else:
                    self.account.settle(reserve, call.usage.cost)
                    attempt.charge(call.usage)
                if call.overloaded:
                    throttle.overloaded(ticket)
                elif call.answered or clock.left <= 0:  # one that the game's clock cut short took all the time it had
                    throttle.answered(ticket, time_limit)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._http:
            await self._http.aclose()
