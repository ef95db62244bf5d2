"""A model seat that never pays twice for an answer."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from spillover.errors import InvalidReplyError
from spillover.league.run.forecast import Forecast
from spillover.league.spec import Fixture
from spillover.league.store.database import Store
from spillover.league.store.results import AnswerKey
from spillover.seats.base import Attempt, Request, Seat


@dataclass
class Answers:
    """One episode's. Each is stored as it arrives, and given again if the episode has to be played again."""

    fixture: Fixture
    store: Store
    forecast: Forecast
    on_notice: Callable[[str, str], None]
    """Takes a model's name, and what its seat has to say."""

    on_answer: Callable[[], None]

    def wrap(self, number: int, seat: Seat) -> Seat:
        return RememberingSeat(seat, number, self) if seat.kind == "model" else seat


class RememberingSeat(Seat):
    keeps_answers = True

    def __init__(self, seat: Seat, number: int, answers: Answers) -> None:
        self.name, self.kind, self.system_prompt = seat.name, seat.kind, seat.system_prompt
        self.tries, self.keeps_own_time = seat.tries, seat.keeps_own_time
        self._seat, self._number, self._answers = seat, number, answers
        self._known = answers.store.answers(answers.fixture)

    async def reply(self, request: Request, attempt: Attempt) -> object:
        view = request.view()
        digest = hashlib.sha256(json.dumps(view).encode()).hexdigest()[:16]
        question = AnswerKey(request.turn, self._number, request.rejected is not None, digest)
        if question in self._known:
            return _recall(self._known[question], attempt)
        answers = self._answers
        answers.forecast.check_worth_going_on(answers.fixture)
        request = replace(request, view=lambda: view, notify=partial(answers.on_notice, self.name))
        try:
            text = await self._seat.reply(request, attempt)
        except InvalidReplyError as error:
            answers.store.add_answer(answers.fixture, question, replace(attempt, problem=str(error)))
            raise
        else:
            answers.store.add_answer(answers.fixture, question, attempt)
        finally:
            if attempt.output is not None or attempt.unsettled:
                cost = None if attempt.cost is None else attempt.cost + (attempt.unsettled or 0)
                answers.forecast.learn(answers.fixture, self.name, cost, is_retry=question.is_retry)
            answers.on_answer()
        return text


def _recall(stored: Attempt, attempt: Attempt) -> str | None:
    vars(attempt).update(vars(stored))
    if attempt.problem is not None:
        raise InvalidReplyError(attempt.problem)
    return attempt.output
