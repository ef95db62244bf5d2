"""A model seat that never pays twice for an answer."""

import hashlib
import json
from dataclasses import replace
from typing import Any

from spillover.errors import InvalidReplyError
from spillover.league.purse import Purse
from spillover.league.store import Store
from spillover.league.terms import Fixture
from spillover.match import Decision
from spillover.seats.base import Attempt, Request, Seat


class RememberingSeat(Seat):
    """It stores each answer as it arrives. When an episode is played again, the same question gets that answer."""

    def __init__(self, seat: Seat, number: int, fixture: Fixture, store: Store, purse: Purse) -> None:
        self.name, self.kind, self.system_prompt = seat.name, seat.kind, seat.system_prompt
        self.gets_retry, self.keeps_own_time = seat.gets_retry, seat.keeps_own_time
        self._seat, self._number, self._fixture, self._store, self._purse = seat, number, fixture, store, purse
        self._known = store.answers(fixture)

    async def decide(self, request: Request, attempt: Attempt) -> Decision:
        question = self._question(request)
        if question in self._known:
            return _recall(self._known[question], request, attempt)
        with self._purse.calling(self._fixture.contest, self.name):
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
        self._store.add_answer(self._fixture, question, vars(attempt))
        self._purse.pay(self._fixture, self.name, attempt.cost)


def _recall(stored: dict[str, Any], request: Request, attempt: Attempt) -> Decision:
    vars(attempt).update(stored)
    if attempt.problem is not None:
        raise InvalidReplyError(attempt.problem)
    return request.read(attempt.output)
