"""What the referee and a seat know of each other."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from spillover.match import AnyMatch, Decision, Json, PlayerKind
from spillover.seats.clock import Clock
from spillover.seats.usage import Usage

Verdict = Literal["valid", "invalid", "late", "error"]
Notify = Callable[[str], None]


class Retrying(str):
    """A notice that a request failed, and will be made again."""


class Caution(str):
    """A notice that the seat plays on, but not quite as it was told to."""


@dataclass(kw_only=True)
class Attempt:
    """One try at one decision. The seat fills it in as it goes, so that a try cut short still leaves a record."""

    prompt: str | None = None
    settings: Json | None = None
    model: str | None = None
    output: str | None = None
    reasoning: str | None = None
    verdict: Verdict = "valid"
    problem: str | None = None
    latency_ms: int = 0
    transport_retries: int = 0

    # The fields of Usage. A seat that calls no model leaves them at zero.
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0.0
    unsettled: float | None = 0.0

    @property
    def usage(self) -> Usage:
        return Usage(self.input_tokens, self.output_tokens, self.cost, self.unsettled)

    def charge(self, usage: Usage) -> None:
        vars(self).update(vars(self.usage + usage))


@dataclass(frozen=True, kw_only=True)
class Request:
    turn: int
    """From 1."""

    view: Callable[[], Json]
    """Builds a new copy of the seat's view."""

    read: Callable[[object], Decision]
    """Raises InvalidReplyError for a reply that will not do, for a seat that judges its player's replies itself."""

    notify: Notify
    """Tells whoever runs the game of something that went wrong at this seat."""

    clock: Clock = field(default_factory=Clock)

    match: AnyMatch | None = None
    """The whole truth, which no player may see. Absent when the game runs on another machine."""

    rejected: Attempt | None = None
    """The first try, when this is the second."""


class NoAnswerError(Exception):
    """The seat has nothing to play this turn. The fallback plays, and `cause` goes on record."""

    def __init__(self, cause: str, problem: str) -> None:
        super().__init__(problem)
        self.cause = cause


class Seat(ABC):
    """One player, in one seat of one episode."""

    name: str
    kind: PlayerKind

    bot = ""
    """The built-in bot that it is."""

    tries = 1
    """Two, if it can be told what was wrong with a reply."""

    keeps_own_time = False
    """Without the game's clocks the referee sets it no limit, because its lateness must not become a fallback."""

    keeps_answers = False
    """Its answer is stored for a later run, so it is waited for even when another seat has ended the episode."""

    system_prompt: str | None = None

    def time_allowed(self, wait: float) -> float:
        """For a decision, where the game's clocks do not apply."""
        return math.inf if self.keeps_own_time else wait

    def decide_at_once(self, match: AnyMatch) -> Decision | None:
        """A built-in bot's short cut, with no view, clock or record of tries. None for a seat that must be asked."""
        return None

    @abstractmethod
    async def reply(self, request: Request, attempt: Attempt) -> object:
        """An object or a model's text. It may raise InvalidReplyError, NoAnswerError, or SeatError for an outage."""

    def draft(self, request: Request) -> object:
        """A valid reply that its player had set but never sent, to play before the fallback's. None without one."""
        return None

    def signed(self, decision: Decision) -> Decision:
        """The decision that its last reply came to, as it goes on record."""
        return decision

    def close(self) -> None:  # noqa: B027
        """The episode is over: let go of what the seat holds."""
