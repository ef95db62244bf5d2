"""A seat whose player is at the other end of a socket: a program that speaks the dialect, or a person at the page."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from spillover.config import LONGEST_NAME
from spillover.dialect import Dialect, Frame, Question, Registration, Reply, compact, object_in
from spillover.errors import InvalidReplyError, brief
from spillover.match import AnyMatch, Decision
from spillover.seats.base import Attempt, NoAnswerError, Request, Seat
from spillover.seats.code.seat import LONGEST_OUTPUT_KEPT
from spillover.server.connection import Connection
from spillover.server.limits import Closing

PROGRAM_GRACE, PERSON_GRACE = 2.0, 30.0
"""The seconds for which a player that has dropped out is waited for. A person may only be reloading the page."""


@dataclass
class _Asked:
    request: Request
    attempt: Attempt
    deadline: float
    outcome: Reply | InvalidReplyError | None = None
    asked: bool = False
    problem: str = ""

    @property
    def seconds_left(self) -> float:
        return max(0, round(self.deadline - time.monotonic(), 1))

    def question(self, seconds: float) -> Question:
        return Question(self.request.turn, self.request.view(), None if math.isinf(seconds) else seconds, self.problem)


@dataclass(frozen=True)
class Draft:
    """What a person has set so far."""

    turn: int = 0

    reply: object = None
    """To play if the turn ends before they send one."""

    form: str = ""
    """The page's own record of it, which only the next page to open reads."""


class RemoteSeat(Seat):
    def __init__(self, dialect: Dialect, number: int, name: str, seconds: float, *, plays_alone: bool) -> None:
        """`seconds` is the clock for a decision, which the referee keeps. It may be infinite."""
        self.name, self.kind = name, "remote"
        self.number = number
        self.line: Connection | None = None
        self.has_come = self.is_registered = False
        self.held = Draft()
        self.drafts_played: dict[int, str] = {}
        """By turn, why: `timeout` or `disconnected`."""

        self._answer = Reply(0, None)
        self.on_change: Callable[[], None] = lambda: None
        self._dialect, self._seconds = dialect, seconds
        self._person_grace = math.inf if plays_alone and math.isinf(seconds) else PERSON_GRACE
        self._grace, self._left_at = PROGRAM_GRACE, -math.inf
        self._turn: _Asked | None = None
        self._stirred = asyncio.Event()

    @property
    def answered_turn(self) -> int:
        return self._answer.turn

    @property
    def problem(self) -> str:
        """What was wrong with the last reply to the open turn."""
        return self._turn.problem if self._turn else ""

    def expect_person(self) -> None:
        """A browser is connecting. Its page may be reloaded before it can say what it is."""
        self._grace = self._person_grace

    def attach(self, line: Connection, match: AnyMatch) -> None:
        if self.line:
            self.line.close(Closing.REPLACED)
        self.line, self.has_come = line, True
        line.send(self._dialect.on_connection(match, self.number))
        if self._turn and math.isinf(self._seconds):
            self._turn.asked = False  # or the table would wait for ever on a question that nobody has
        self._stir()

    def detach(self, line: Connection) -> None:
        if self.line is line:
            self.line, self._left_at = None, time.monotonic()
            self._stir()

    def tell(self, frames: Callable[[], list[Frame]]) -> None:
        """Send frames of the dialect, which are built only if a program is there to read them."""
        if self.line and not self.line.is_page:
            self.line.send(frames())

    def hear(self, frame: str | bytes) -> None:
        for message in self._messages_in(frame):
            if isinstance(message, Registration):
                self._register(message)
            elif (turn := self._turn) and turn.outcome is None and message.turn == turn.request.turn:
                self._take(message, turn)

    async def reply(self, request: Request, attempt: Attempt) -> object:
        self._turn = turn = _Asked(request, attempt, time.monotonic() + self._seconds)
        attempt.input_tokens = attempt.output_tokens = attempt.cost = None
        try:
            if self.line:
                self._ask(turn, self._seconds)
            while turn.outcome is None:
                if self.line and not turn.asked:
                    self._ask(turn, turn.seconds_left)
                await self._wait_for_news()
        finally:
            self._turn = None
        if isinstance(turn.outcome, InvalidReplyError):
            raise turn.outcome
        self._answer = turn.outcome
        return self._answer.content

    def draft(self, request: Request) -> object:
        if self.held.turn != request.turn or not isinstance(self.held.reply, dict):
            return None
        try:
            request.read(self.held.reply)
        except InvalidReplyError:
            return None
        self._answer = Reply(request.turn, self.held.reply)
        self.drafts_played[request.turn] = cause = "timeout" if request.clock.left <= 0 else "disconnected"
        request.notify(f"It sent no move ({cause}), so its draft is played.")
        return self._answer.content

    def signed(self, decision: Decision) -> Decision:
        latency_ms = self._answer.latency_ms or decision.latency_ms
        return replace(decision, source=self._answer.source, cause=self._answer.cause, latency_ms=latency_ms)

    def _ask(self, turn: _Asked, seconds: float) -> None:
        turn.asked, match = True, turn.request.match
        assert match is not None
        self.tell(lambda: self._dialect.on_question(match, self.number, turn.question(seconds)))

    async def _wait_for_news(self) -> None:
        patience = math.inf if self.line else self._left_at + self._grace - time.monotonic()
        if patience <= 0:
            raise NoAnswerError("disconnected", "It is not connected.")
        self._stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(patience if math.isfinite(patience) else None):
                await self._stirred.wait()

    def _messages_in(self, frame: str | bytes) -> list[Reply | Registration]:
        assert self.line is not None
        if self.line.is_page:
            match object_in(frame):
                case {"type": "draft", "turn": int(turn), "reply": reply, "form": str(form)}:
                    self.held = Draft(turn, reply, form)
            return Dialect(self._dialect.game).read_player(frame)
        if is_from_page(frame):
            self.line.is_page, self.kind = True, "human"
            self.expect_person()
            self._stir()
        else:  # a program, which may have taken the seat over from a person
            self._grace, self.held = PROGRAM_GRACE, Draft()
            self.kind = "remote" if self.kind == "human" else self.kind
        return self._dialect.read_player(frame)

    def _register(self, registration: Registration) -> None:
        self.kind = registration.kind
        if not self.is_registered:
            self.name, self.is_registered = registration.name[:LONGEST_NAME], True

    def _take(self, reply: Reply, turn: _Asked) -> None:
        turn.attempt.output = compact(reply.content)[:LONGEST_OUTPUT_KEPT]
        try:
            if not isinstance(reply.content, dict):
                raise InvalidReplyError(f"A reply must be a JSON object, not {brief(reply.content)}.")
            turn.request.read(reply.content)
        except InvalidReplyError as error:
            if self._dialect.first_reply_is_final:
                turn.outcome = error
            elif not turn.problem:  # the originals' protocols have no way to tell the player
                turn.request.notify(f"{error} It may send another reply.")
            turn.problem = str(error)
            self.tell(lambda: self._dialect.on_rejection(turn.question(turn.seconds_left)))
        else:
            turn.outcome = reply
            if reply.source == "fallback":
                turn.request.notify(f"It sent its own fallback's move ({reply.cause}).")
        self._stir()

    def _stir(self) -> None:
        self._stirred.set()
        self.on_change()


def is_from_page(frame: str | bytes) -> bool:
    """A page says so in its first frame and not in its address, which a platform's proxy may have chosen."""
    return object_in(frame) == {"type": "page"}
