"""A game's built-in bots, as functions from a view to a reply."""

from dataclasses import dataclass, replace

from spillover.config import SEED_RANGE
from spillover.engine import ALL_PARTS, BaseAction, BaseSeen, BaseState
from spillover.errors import InputError, unknown
from spillover.game import Bot, Game
from spillover.games import find_game
from spillover.kernels.dice import dice_for
from spillover.match import AnyMatch, Decision, Json, Player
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


def bot_of(game: Game, player: Player) -> str:
    """The built-in bot that a player is; empty for anyone else. Some replays give only its name."""
    name = player.bot or (player.name if player.kind == "bot" else "")
    return name if name in game.bots else ""


def bot_reply(game: Game, name: str, match: AnyMatch, seat: int) -> Json:
    """What the bot would reply to the seat's view, without the cost of building one."""
    return _reply(game, name, _seen_by(game, match.state, seat), match.config.seed)


def bot_decision(game: Game, name: str, match: AnyMatch, seat: int) -> Decision:
    if game.read_bot_action and not game.bots[name].say:
        return game.read_bot_action(_choice(game, name, _seen_by(game, match.state, seat), match.config.seed))
    return replace(game.read_reply(match, seat, bot_reply(game, name, match, seat)), source="bot")


def reply_for(game: Game, state: BaseState, seat: int, action: tuple[int, ...]) -> Json:
    """A recorded action in the words of a reply, without talk."""
    reply = game.write_reply(_seen_by(game, state, seat), game.engine.action.from_integers(action))
    return {key: value for key, value in reply.items() if key not in ("say", "notes")}


def _seen_by(game: Game, state: BaseState, seat: int) -> BaseSeen:
    seen = game.engine.seen()
    game.engine.observe_table(state, seen, ALL_PARTS)
    game.engine.observe_seat(state, seat, seen, ALL_PARTS)
    return seen


def _choice(game: Game, name: str, seen: BaseSeen, seed: int) -> BaseAction:
    action = game.engine.action()
    game.bots[name].choose(seen, action, dice_for(seed, seen.place, seen.turn))
    return action


def _reply(game: Game, name: str, seen: BaseSeen, seed: int) -> Json:
    action, say = _choice(game, name, seen, seed), game.bots[name].say
    return game.write_reply(seen, action) | ({"say": say(seen, action)} if say else {})
