"""What a league's models are expected to cost, and keeping to `max_cost`."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from spillover.decisions import fallback_decision
from spillover.errors import CostLimitError, InputError
from spillover.league.outcomes import Conduct
from spillover.league.plan import Entry, Plan
from spillover.league.store import Store
from spillover.league.terms import Fixture
from spillover.match import AnyMatch, Match
from spillover.prompts import system_prompt, user_prompt
from spillover.seats.model.options import Model
from spillover.seats.model.pricing import cost_of, has_price

CHARACTERS_A_TOKEN = 3
GUESSED_OUTPUT_TOKENS = 500
MARGIN = 1.1  # episodes differ, and a block that the limit cuts short is money for nothing


@dataclass
class Rate:
    """What one model costs in one game. Dollars are for one decision; NaN is unknown."""

    turns: int
    guess: float
    worst: float
    decisions: int = 0
    paid: float = 0.0
    """For those decisions, in finished episodes."""

    dearest_call: float = 0.0

    def for_episode(self, cautious: bool = False) -> float:
        unmeasured = self.worst if cautious else self.guess
        return self.turns * (self.paid / self.decisions if self.decisions else unmeasured)


class Purse:
    def __init__(self, plan: Plan, store: Store | None) -> None:
        self.limit = plan.max_cost
        self.spent = store.spent() if store else 0.0
        self.rates = {key: rate for entry in plan.entries.values() for key, rate in _rates(entry, plan.max_cost)}
        self._paid = store.paid_for_unfinished() if store else {}
        self._open: dict[Fixture, Sequence[str]] = {}
        self._held: list[float] = []
        self._call_ended = asyncio.Event()
        for contest in plan.league.contests:
            for lineup, _ in contest.lineups(np.arange(0)):
                for _, conduct in store.conduct(contest.label, lineup) if store else ():
                    self.learn(contest.label, conduct)

    def learn(self, contest: str, conduct: Conduct) -> None:
        if (rate := self.rates.get((contest, conduct.player))) and conduct.cost is not None:
            rate.decisions += conduct.decisions
            rate.paid += conduct.cost

    def expected(self, fixtures: Mapping[Fixture, Sequence[str]], cautious: bool = False) -> float:
        """What it will take to finish these episodes, each given with the names of its models."""
        total = 0.0
        for fixture, models in fixtures.items():
            whole = sum(self.rates[fixture.contest, name].for_episode(cautious) for name in models)
            total += whole - min(whole, self._paid.get(fixture, 0.0))
        return total

    def covers(self, block: Mapping[Fixture, Sequence[str]]) -> bool:
        """A guess is trusted with one block only. Others join it before its cost is known if the worst case fits."""
        needed = self.expected(self._open | dict(block), cautious=bool(self._open))
        return self.limit is None or not needed or self.spent + MARGIN * needed <= self.limit

    def open(self, block: Mapping[Fixture, Sequence[str]]) -> None:
        self._open |= block

    def close(self, fixture: Fixture) -> None:
        del self._open[fixture]

    @asynccontextmanager
    async def calling(self, contest: str, player: str) -> AsyncIterator[None]:
        """Hold back the price of one call while it is made. This is the last guard, for when expectations fail."""
        rate = self.rates[contest, player]
        while price := 0.0 if self.limit is None else rate.dearest_call or rate.for_episode() / rate.turns:
            if self.spent + sum(self._held) + price <= (self.limit or 0):
                break
            if not any(self._held):
                raise CostLimitError("Episodes cost more than expected, and the next call could pass the limit.")
            self._call_ended.clear()
            await self._call_ended.wait()
        self._held.append(price)
        try:
            yield
        finally:
            self._held.remove(price)
            self._call_ended.set()

    def pay(self, fixture: Fixture, player: str, cost: float | None) -> None:
        if cost is None and self.limit is not None:
            raise InputError(f"The server of '{player}' reports no usage, so 'max_cost' cannot be kept.")
        rate = self.rates[fixture.contest, player]
        rate.dearest_call = max(rate.dearest_call, cost or 0)
        self.spent += cost or 0
        self._paid[fixture] = self._paid.get(fixture, 0.0) + (cost or 0)


def _rates(entry: Entry, limit: float | None) -> Iterator[tuple[tuple[str, str], Rate]]:
    models = {entrant.name: entrant.model for entrant in entry.entrants if entrant.model}
    views = _sample_view_lengths(entry) if models else []
    for name, model in models.items():
        if limit is not None and not has_price(model):
            raise InputError(
                f"The key 'max_cost' needs a price for '{name}', and none is known for {model.model}. "
                "Give it price = [INPUT, OUTPUT], in dollars a million tokens, or price = 0."
            )
        cost = partial(_cost, model, len(system_prompt(entry.game, entry.config, model.prompt, model.briefing)))
        guess = cost(sum(views) / len(views), min(model.max_tokens, GUESSED_OUTPUT_TOKENS))
        worst = 2 * cost(2 * max(views), model.max_tokens)  # with a retry, and a view swollen by talk
        yield (entry.contest.label, name), Rate(len(views), guess, worst)


def _cost(model: Model, system_length: int, view_length: float, output_tokens: int) -> float:
    cost = cost_of(model, round((system_length + view_length) / CHARACTERS_A_TOKEN), output_tokens)
    return math.nan if cost is None else cost


def _sample_view_lengths(entry: Entry) -> list[int]:
    """By turn, in the longest of a few episodes of the fallback bot."""
    game, longest = entry.game, list[int]()
    for seed in range(3):
        match: AnyMatch = Match.start(game.engine, game.config.resolve(entry.contest.config, seed=seed))
        lengths = []
        while not match.done:
            lengths.append(len(user_prompt(game.view(match, 0))))
            match = match.after([fallback_decision(game, match, seat, "") for seat in range(game.seats)])
        longest = max(longest, lengths, key=len)
    return longest
