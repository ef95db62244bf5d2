"""From whatever a seat sent to the decision that is played."""

from collections.abc import Mapping
from dataclasses import replace

from spillover.bots import bot_reply
from spillover.errors import InvalidReplyError, brief
from spillover.game import Game
from spillover.match import AnyMatch, Decision
from spillover.reply_text import read_reply


def decision_from(game: Game, match: AnyMatch, seat: int, reply: object) -> Decision:
    """Read a reply object or a model's text. InvalidReplyError says why it is no decision."""
    if isinstance(reply, str):
        reply = read_reply(reply)
    if not isinstance(reply, Mapping):
        raise InvalidReplyError(f"A reply must be a JSON object, not {brief(reply)}.")
    return game.read_reply(match, seat, reply)


def fallback_decision(game: Game, match: AnyMatch, seat: int, cause: str) -> Decision:
    """What the game's fallback bot plays for a seat that has no valid reply."""
    if game.fallback:
        decision = game.fallback(match, seat)
    else:
        decision = game.read_reply(match, seat, bot_reply(game, game.fallback_bot, match, seat))
    return replace(decision, source="fallback", cause=cause)


def decision_or_fallback(game: Game, match: AnyMatch, seat: int, reply: object) -> Decision:
    if reply is None:
        return fallback_decision(game, match, seat, "timeout")
    try:
        return decision_from(game, match, seat, reply)
    except InvalidReplyError:
        return fallback_decision(game, match, seat, "parse_error")
