"""What is played for a seat that has no valid reply."""

from dataclasses import replace

from spillover.bots.builtin import bot_decision
from spillover.game import Game
from spillover.match import AnyMatch, Decision


def fallback_decision(game: Game, match: AnyMatch, seat: int, cause: str) -> Decision:
    decision = game.fallback(match, seat) if game.fallback else bot_decision(game, game.fallback_bot, match, seat)
    return replace(decision, source="fallback", cause=cause)
