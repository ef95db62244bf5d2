"""From whatever a seat sends to the decision that is played: the diagnosis, the retry and the fallback."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from spillover.bots.fallback import fallback_decision
from spillover.errors import InvalidReplyError, brief
from spillover.game import Game
from spillover.match import AnyMatch, Decision
from spillover.replies.choosing import reply_in


@dataclass
class OpenTurn:
    """One seat's turn. It is open until the seat has made a decision, or has no try left."""

    read: Callable[[object], Decision]
    tries_left: int

    decision: Decision | None = None
    problem: str = ""
    """What was wrong with the last try that failed, in words for the player."""

    cause: str = "timeout"
    """Why there is no decision, in a word for the record."""

    @classmethod
    def of(cls, game: Game, match: AnyMatch, seat: int, tries: int) -> "OpenTurn":
        return cls(partial(decision_from, game, match, seat), tries)

    @property
    def is_open(self) -> bool:
        return self.decision is None and self.tries_left > 0

    def take(self, reply: object) -> str | None:
        """Try a reply object or a model's text. Returns the problem with it, if there is one."""
        try:
            decision = self.read(reply)
        except InvalidReplyError as error:
            return self.reject(str(error))
        self.decision = replace(decision, source="retry") if self.problem else decision
        return None

    def reject(self, problem: str) -> str:
        """Use up a try on an answer that is known to be no reply, such as one that was cut off."""
        self.tries_left, self.problem, self.cause = self.tries_left - 1, problem, "parse_error"
        return problem

    def give_up(self, cause: str, problem: str) -> None:
        self.tries_left, self.problem, self.cause = 0, problem, cause


def decision_from(game: Game, match: AnyMatch, seat: int, reply: object) -> Decision:
    """Read a reply object or a model's text. InvalidReplyError says why it is no decision."""
    if isinstance(reply, str):
        reply = reply_in(reply, game.briefing.reply_schema(game.view(match, seat)))
    if not isinstance(reply, Mapping):
        raise InvalidReplyError(f"A reply must be a JSON object, not {brief(reply)}.")
    return game.read_reply(match, seat, reply)


def decision_or_fallback(game: Game, match: AnyMatch, seat: int, reply: object) -> Decision:
    """With one try. None is no reply at all."""
    turn = OpenTurn.of(game, match, seat, tries=1)
    if reply is not None:
        turn.take(reply)
    return turn.decision or fallback_decision(game, match, seat, turn.cause)
