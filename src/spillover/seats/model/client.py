"""One request to a model, and what came of it."""

import asyncio
from dataclasses import replace
from typing import NamedTuple

from pydantic_ai.exceptions import ModelAPIError, UserError

from spillover.match import Json
from spillover.seats.base import Attempt
from spillover.seats.model import faults, wire
from spillover.seats.model.bills import bill_in
from spillover.seats.model.completions import Completion, completion_in
from spillover.seats.model.faults import Fault
from spillover.seats.model.options import Model
from spillover.seats.model.pricing import usage_of
from spillover.seats.model.requests import RequestWriter, settings_in
from spillover.seats.usage import Usage

SHORTEST_SECRET = 8


class Exchange(NamedTuple):
    result: Completion | Fault
    usage: Usage | None
    """None if the call never returned whole, so that what it took is not known."""


class Client:
    def __init__(self, options: Model, http: wire.HttpClients) -> None:
        self._options, self._http, self._key = options, http, options.key()
        self._writer = RequestWriter(options, self._key)
        self.has_answered = False
        """Whether anything that a model's server would say, even an error, has come from its address."""

    async def complete(self, system: str, user: str, schema: Json | None, seconds: float, attempt: Attempt) -> Exchange:
        """It notes the settings that it sends in the `attempt`."""
        try:
            async with asyncio.timeout(seconds):
                exchange = await self._exchange(system, user, schema, attempt)
        except TimeoutError:
            return Exchange(Fault("no answer", f"{self._options.address()} timed out, silent"), None)
        result = exchange.result
        self.has_answered |= not (isinstance(result, Fault) and result.kind == "no answer")
        texts: Json = {name: self._clean(text) for name, text in vars(result).items() if isinstance(text, str)}
        return Exchange(replace(result, **texts), exchange.usage)

    async def _exchange(self, system: str, user: str, schema: Json | None, attempt: Attempt) -> Exchange:
        try:
            request = await self._writer.write(system, user, schema)
        except (UserError, ModelAPIError, ValueError) as error:
            return Exchange(Fault("lasting", "its request cannot be written", str(error)), Usage())
        attempt.settings = settings_in(request)
        try:
            response = await self._http.send(request)
        except wire.TooLargeError as error:
            return Exchange(Fault("lasting", str(error)), None)
        except wire.BrokenOffError as error:
            return Exchange(Fault("no answer", "its answer broke off on the way", str(error)), None)
        except Exception as error:  # httpx passes on the errors of its SOCKS and TLS libraries as they are
            return Exchange(faults.fault_of_connection(error, self._options, wire.proxy_of(request)), Usage())
        may_rename = (
            self._options.provider == "openai" and "max_tokens" in attempt.settings.keys() - self._options.extra
        )
        if may_rename and faults.refuses_max_tokens(response):
            self._writer.use_max_completion_tokens()
            return await self._exchange(system, user, schema, attempt)
        return self._read(response)

    def _read(self, response: wire.Response) -> Exchange:
        bill = bill_in(response)
        # A request that failed is paid for as far as its server says.
        stated = replace(bill, input_tokens=bill.input_tokens or 0, output_tokens=bill.output_tokens or 0)
        if (error := faults.error_in(response)) is not None:
            result = faults.slip_in(error, response) or faults.fault_of_error(error, response, self._options)
            return Exchange(result, usage_of(self._options, stated))
        if (completion := completion_in(response.body)) is None:
            return Exchange(faults.fault_of_stranger(response, self._options), usage_of(self._options, stated))
        if fault := faults.fault_of_answer(completion, bill.output_tokens):
            is_uncounted = (completion.text or completion.reasoning) and bill.output_tokens is bill.cost is None
            return Exchange(fault, None if is_uncounted else usage_of(self._options, stated))
        is_full = self._options.provider == "openai-responses" and bill.output_tokens == self._options.output_limit
        if is_full and completion.ending == "complete":  # as llama.cpp calls every response
            completion = replace(completion, ending="cut off", why="max_output_tokens")
        return Exchange(completion, usage_of(self._options, bill))

    def _clean(self, text: str) -> str:
        """Some servers repeat the key that they were sent, and JSON can hold half a character, which no file can."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text
