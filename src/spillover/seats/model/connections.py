"""The connections to model servers that the seats of one run share."""

from types import TracebackType
from typing import TYPE_CHECKING, Self

from spillover.seats.model.options import Model
from spillover.seats.model.throttle import Throttle

if TYPE_CHECKING:
    import httpx2

    from spillover.seats.model.client import Client

REQUESTS_PER_SERVER = 64


class Connections:
    """Use it as an asynchronous context manager, on one event loop. It costs nothing until a model seat needs it."""

    def __init__(self, requests_per_server: int = REQUESTS_PER_SERVER) -> None:
        self.throttles: dict[str, Throttle] = {}
        self._requests_per_server = requests_per_server
        self._http: httpx2.AsyncClient | None = None
        self._clients: dict[str, Client] = {}

    def client(self, model: Model) -> "Client":
        from spillover.seats.model.client import Client
        from spillover.seats.model.wire import WatchfulClient

        self._http = self._http or WatchfulClient()
        if (options := model.model_dump_json()) not in self._clients:
            self._clients[options] = Client(model, self._http)
        return self._clients[options]

    def throttle(self, model: Model) -> Throttle:
        return self.throttles.setdefault(model.address(), Throttle(self._requests_per_server))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._http:
            await self._http.aclose()
