"""A built-in bot in a seat."""

from dataclasses import replace

from spillover.bots.builtin import BotPlayer, bot_decision
from spillover.game import Game
from spillover.match import AnyMatch, Decision
from spillover.seats.base import Attempt, Request, Seat


class BotSeat(Seat):
    kind = "bot"
    keeps_own_time = True

    def __init__(self, game: Game, name: str, seat: int, seed: int) -> None:
        self.name = self.bot = name
        self._game, self._seat, self._seed = game, seat, seed

    def decide_at_once(self, match: AnyMatch) -> Decision:
        return bot_decision(self._game, self.bot, match, self._seat)

    async def reply(self, request: Request, attempt: Attempt) -> object:
        return BotPlayer(self._game.name, self.name, self._seed)(request.view())

    def signed(self, decision: Decision) -> Decision:
        return replace(decision, source="bot", latency_ms=0)
