"""What a run has spent on models, and the limit that it may not pass."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from spillover.errors import CostLimitError, InputError, brief
from spillover.seats.model.options import Model
from spillover.seats.model.pricing import has_price
from spillover.seats.usage import dollars


class NoUsageError(CostLimitError):
    """A server does not say what its answers take."""


@dataclass(frozen=True, eq=False)
class Reserve:
    """Dollars set aside for one call."""

    model: Model
    amount: float


class Account:
    """Each call's worst case is reserved before it is sent, so calls in flight cannot pass the limit either.

    `on_change(spent, unsettled)` is called whenever either changes, so that both can outlive the process.
    """

    def __init__(
        self,
        limit: float | None = None,
        *,
        spent: float = 0.0,
        unsettled: float = 0.0,
        on_change: Callable[[float, float], None] = lambda spent, unsettled: None,
    ) -> None:
        if limit is not None and not (isinstance(limit, int | float) and 0 <= limit < math.inf):
            raise InputError(f"The limit of cost must be a number of dollars, not {brief(limit)}.")
        self.limit, self.spent = limit, spent
        self.kept = unsettled
        """The reserves of calls that never returned. Their server may have billed them all the same."""

        self._on_change = on_change
        self._open: set[Reserve] = set()
        self._reserve_closed = asyncio.Event()
        self._dearest: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._refusal: CostLimitError | None = None

    @property
    def unsettled(self) -> float:
        return self.kept + sum(reserve.amount for reserve in self._open)

    @property
    def left(self) -> float:
        """If the calls in flight turn out to be free."""
        return math.inf if self.limit is None else self.limit - self.spent - self.kept

    def check_covers(self, model: Model, worst_case: float | None) -> None:
        """Refuse, before any call is sent, a model that the limit cannot be kept with."""
        if self.limit is not None and not has_price(model):
            raise InputError(
                f"A limit of cost needs a price for '{model.name or model.model}', and none is known. "
                "Give it the option price, in dollars a million tokens: INPUT,OUTPUT, or 0."
            )
        if self.limit is not None and worst_case and worst_case > self.limit:
            raise CostLimitError(
                f"The limit of cost, {dollars(self.limit)}, cannot cover one call. {_why_so_dear(model, worst_case)}"
            )

    async def reserve(self, model: Model, worst_case: float | None) -> Reserve:
        """Wait until the limit covers the call. CostLimitError if it never will."""
        while True:
            # A server that has once passed the output limit, or the price, may do so again.
            amount = max(worst_case or 0, self._dearest[model.address(), model.model])
            if not amount or self.limit is None:
                break
            if self._refusal:  # for cheaper calls too, since they could complete nothing
                raise type(self._refusal)(*self._refusal.args)
            if self.spent + self.unsettled + amount <= self.limit:
                break
            if any(reserve.amount for reserve in self._open):
                self._reserve_closed.clear()
                await self._reserve_closed.wait()
            else:
                self._refusal = CostLimitError(f"{self.summary()} {_why_so_dear(model, amount)}")
        self._open.add(reserve := Reserve(model, amount))
        self._changed(reserve)
        return reserve

    def settle(self, reserve: Reserve, cost: float | None) -> None:
        """The call returned. It cost nothing if it failed."""
        if cost is None and self.limit is not None:
            self.kept += reserve.amount
            self._refusal = NoUsageError(
                f"The server of '{reserve.model.name or reserve.model.model}' reports no usage, "
                "so the limit of cost cannot be kept."
            )
        self.spent += cost or 0
        if (cost or 0) > reserve.amount:
            served = reserve.model.address(), reserve.model.model
            self._dearest[served] = max(self._dearest[served], cost or 0)
        self._close(reserve, cost)

    def keep(self, reserve: Reserve) -> None:
        """The call never returned."""
        self.kept += reserve.amount
        self._close(reserve)

    def summary(self) -> str:
        kept = f", and {dollars(self.kept)} is held for calls that never returned" if self.kept else ""
        return f"Stopped at the limit of cost: {dollars(self.spent)} is spent of {dollars(self.limit)}{kept}."

    def _close(self, reserve: Reserve, cost: float | None = None) -> None:
        self._open.remove(reserve)
        self._reserve_closed.set()
        self._changed(reserve, cost)

    def _changed(self, reserve: Reserve, cost: float | None = None) -> None:
        if reserve.amount or cost:
            self._on_change(self.spent, self.unsettled)


def _why_so_dear(model: Model, worst_case: float) -> str:
    return (
        f"A call to {model.model} can cost {dollars(worst_case)} with max_tokens at {model.output_limit:,}: "
        "lower that option, or raise the limit."
    )
