"""A game's built-in bots, as functions from a view to a reply."""

from dataclasses import dataclass

from spillover.config import SEED_RANGE
from spillover.engine import ALL_PARTS, BaseSeen
from spillover.errors import InputError, unknown
from spillover.game import Bot, Game
from spillover.games import find_game
from spillover.kernels.dice import dice_for
from spillover.match import AnyMatch, Json
from spillover.util.validation import whole_number


@dataclass(frozen=True)
class BotPlayer:
    game: str
    name: str
    seed: int

    def __call__(self, view: Json) -> Json:
        game = find_game(self.game)
        return _reply(game, self.name, seen_in(game, view), self.seed)


def seen_in(game: Game, view: Json) -> BaseSeen:
    try:
        return game.read_view(view)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"That is not a view of {game.name} ({type(error).__name__}: {error}).") from error


def bot(game: str, name: str, *, seed: int = 0) -> BotPlayer:
    """A built-in bot, as a function from a view to a reply. `play` and `simulate` give it the episode's seed."""
    find_bot(find_game(game), name)
    return BotPlayer(game, name, whole_number("A bot's seed", seed, *SEED_RANGE))


def find_bot(game: Game, name: object) -> Bot:
    if not isinstance(name, str) or name not in game.bots:
        raise unknown(f"{game.name} bot", name, game.bots)
    return game.bots[name]


def bot_reply(game: Game, name: str, match: AnyMatch, seat: int) -> Json:
    """What the bot would reply to the seat's view, without the cost of building one."""
    seen = game.engine.seen()
    game.engine.observe_table(match.state, seen, ALL_PARTS)
    game.engine.observe_seat(match.state, seat, seen, ALL_PARTS)
    return _reply(game, name, seen, match.config.seed)


def _reply(game: Game, name: str, seen: BaseSeen, seed: int) -> Json:
    action, chooser = game.engine.action(), game.bots[name]
    chooser.choose(seen, action, dice_for(seed, seen.place, seen.turn))
    return game.write_reply(seen, action) | ({"say": chooser.say(seen, action)} if chooser.say else {})
