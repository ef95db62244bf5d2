"""A model seat that never pays twice for an answer."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from spillover.errors import InvalidReplyError
from spillover.league.purse import Purse
from spillover.league.store import Store
from spillover.league.terms import Fixture
from spillover.match import Decision
from spillover.seats.base import Attempt, Request, Seat


@dataclass
class Answers:
    """One episode's. Each is stored as it arrives, and given again if the episode has to be played again."""

    fixture: Fixture
    store: Store
    purse: Purse
    timed: bool
    on_notice: Callable[[str, str], None]
    """Takes a model's name, and what its seat has to say."""

    calls: set[asyncio.Task[Decision]] = field(default_factory=set)

    def wrap(self, number: int, seat: Seat) -> Seat:
        return RememberingSeat(seat, number, self) if seat.kind == "model" else seat

    async def wait_for_the_rest(self) -> None:
        """When one seat has ended the episode, the others' calls are paid for already."""
        await asyncio.gather(*self.calls, return_exceptions=True)


class RememberingSeat(Seat):
    def __init__(self, seat: Seat, number: int, answers: Answers) -> None:
        self.name, self.kind, self.system_prompt = seat.name, seat.kind, seat.system_prompt
        self.gets_retry, self.keeps_own_time = seat.gets_retry, seat.keeps_own_time
        self._seat, self._number, self._answers = seat, number, answers
        self._known = answers.store.answers(answers.fixture)

    async def decide(self, request: Request, attempt: Attempt) -> Decision:
        question = self._question(request)
        if question in self._known:
            return _recall(self._known[question], request, attempt)
        own = Attempt()  # the call may outlive the referee's interest in it
        self._answers.calls.add(call := asyncio.create_task(self._call(question, request, own)))
        try:
            return await (call if self._answers.timed else asyncio.shield(call))
        finally:
            vars(attempt).update(vars(own))

    async def _call(self, question: str, request: Request, attempt: Attempt) -> Decision:
        request = replace(request, notify=partial(self._answers.on_notice, self.name))
        async with self._answers.purse.calling(self._answers.fixture.contest, self.name):
            try:
                decision = await self._seat.decide(request, attempt)
            except InvalidReplyError as error:
                self._remember(question, replace(attempt, problem=str(error)))
                raise
            self._remember(question, attempt)
        return decision

    def _question(self, request: Request) -> str:
        """With the view in it, because a clock or another seat's chance can send the episode another way."""
        view = hashlib.sha256(json.dumps(request.view()).encode()).hexdigest()[:16]
        return f"turn {request.turn}, seat {self._number}, try {2 if request.rejected else 1}, view {view}"

    def _remember(self, question: str, attempt: Attempt) -> None:
        self._answers.store.add_answer(self._answers.fixture, question, vars(attempt))
        self._answers.purse.pay(self._answers.fixture, self.name, attempt.cost)


def _recall(stored: dict[str, Any], request: Request, attempt: Attempt) -> Decision:
    vars(attempt).update(stored)
    if attempt.problem is not None:
        raise InvalidReplyError(attempt.problem)
    return request.read(attempt.output)
