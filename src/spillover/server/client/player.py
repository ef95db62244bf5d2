"""A local seat at a remote table: from the game's question to the answer that goes back, in time."""

import asyncio
import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from spillover.bots.builtin import BotPlayer
from spillover.dialect import Question, Registration, Reply, compact, dialect_of
from spillover.errors import InvalidReplyError, SeatError, brief
from spillover.game import Game
from spillover.match import Decision, Json, Match
from spillover.replies.choosing import reply_in
from spillover.replies.open_turn import OpenTurn
from spillover.seats.ask import ask
from spillover.seats.base import Attempt, Notify, Request
from spillover.seats.clock import Clock
from spillover.seats.model.connections import Connections
from spillover.seats.spec import SeatChoice, SeatSpec

LONGEST_REPLY = 60_000  # it fits the smallest frame of any dialect
LONGEST_MARGIN = 1.0


@dataclass(frozen=True)
class PlayerChoice:
    choice: SeatChoice
    label: str = ""

    stands_in_because: str = ""
    """The choice is a bot in place of the model that was asked for, so each of its moves is a fallback."""

    spacing: float = 0
    """The least seconds between the starts of two decisions."""


class ClientPlayer:
    def __init__(
        self, game: Game, chosen: PlayerChoice, rules: Json | None, connections: Connections, notify: Notify
    ) -> None:
        """`rules` is what the server says of its game. An original's says nothing, so its first view must do."""
        self.game, self.dialect = game, dialect_of(game)
        self.decisions = self.fallbacks = 0
        self._chosen, self._rules, self._notify = chosen, rules, notify
        self._make_seat = partial(SeatSpec.of(chosen.choice, game).seat, game, number=0, connections=connections)
        self._config = game.config.loosely(rules["config"] if rules else {})
        self._seat = self._make_seat(self._config)
        self._next_start = 0.0
        self._last: tuple[Reply, Attempt] | None = None

    @property
    def registration(self) -> Registration:
        return Registration(self._chosen.label or self._seat.name, self._seat.kind)

    def compile_bots(self) -> None:
        """Before the first question, so that compiling uses up none of its time."""
        view = self.game.view(Match.start(self.game.engine, self._config), 0)
        for bot in self.game.bots.keys() & {self.game.fallback_bot, self._seat.name}:
            BotPlayer(self.game.name, bot, 0)(view)

    async def answer(self, question: Question) -> Reply:
        if not self._rules and not self._last:
            self._config = self.game.config.loosely(self.dialect.settings_in(question.view))
            self._seat = self._make_seat(self._config)
        rejected = None
        if question.problem and self._last:
            last_reply, last_attempt = self._last
            if last_reply.source != "player" or self._seat.tries == 1:
                return self._fallback(question, "parse_error", question.problem)
            rejected = replace(last_attempt, problem=question.problem)
        self.decisions += not question.problem
        reply, attempt = await self._ask(question, rejected)
        self._last = reply, attempt
        return reply

    async def _ask(self, question: Question, rejected: Attempt | None) -> tuple[Reply, Attempt]:
        contents: list[Json] = []

        def read(reply: object) -> Decision:
            if isinstance(reply, str):
                reply = reply_in(reply, self.game.briefing.reply_schema(question.view))
            contents.append(_as_json(reply))
            self.dialect.check(question.view, contents[-1])
            return Decision(())

        request = Request(
            turn=question.turn,
            view=lambda: json.loads(compact(question.view)),
            read=read,
            notify=lambda text: self._notify(f"Turn {question.turn}: {text}"),
            rejected=rejected,
        )
        seconds, pause = self._seconds_for(question), max(0, self._next_start - time.monotonic())
        await asyncio.sleep(pause := pause if seconds is None else min(pause, seconds / 2))
        self._next_start = time.monotonic() + self._chosen.spacing
        clock = Clock() if seconds is None else Clock(seconds - pause)
        turn = OpenTurn(read, self._seat.tries, problem=question.problem)
        attempts: list[Attempt] = []
        with suppress(SeatError):  # at a live table, nothing that one seat does may end the game
            await ask(self._seat, replace(request, clock=clock), turn, attempts)
        attempt, decision = attempts[-1], turn.decision
        if decision is None:
            return self._fallback(question, turn.cause, turn.problem), attempt
        if cause := self._chosen.stands_in_because:
            self.fallbacks += 1
            return Reply(question.turn, contents[-1], "fallback", cause), attempt
        return Reply(question.turn, contents[-1], decision.source, "", decision.latency_ms), attempt

    def _seconds_for(self, question: Question) -> float | None:
        """A little less than the game allows, so that a fallback still arrives."""
        allowed = self._rules["secondsToDecide"] if self._rules else self.game.clocks(self._config).decision
        if allowed is None:
            return None
        seconds: float = allowed if question.seconds is None else question.seconds
        return seconds - min(LONGEST_MARGIN, seconds / 4)

    def _fallback(self, question: Question, cause: str, problem: str) -> Reply:
        bot = self.game.fallback_bot
        self.fallbacks += 1
        self._notify(f"Turn {question.turn}: {problem.rstrip('.')}. The fallback bot, {bot}, plays this turn.")
        return Reply(question.turn, BotPlayer(self.game.name, bot, 0)(question.view), "fallback", cause)


def _as_json(reply: object) -> Json:
    if not isinstance(reply, Mapping):
        raise InvalidReplyError(f"A reply must be a JSON object, not {brief(reply)}.")
    try:
        text = json.dumps(dict(reply), allow_nan=False, default=lambda value: value.tolist())  # NumPy's numbers
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise InvalidReplyError(f"The reply cannot be written as JSON: {brief(reply)}.") from None
    if len(text) > LONGEST_REPLY:
        raise InvalidReplyError(f"The reply is longer than {LONGEST_REPLY:,} characters of JSON.")
    plain: Json = json.loads(text)
    return plain
