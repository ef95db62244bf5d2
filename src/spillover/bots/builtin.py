"""A game's built-in bots, as functions from a view to a reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from spillover.config import SEED_RANGE
from spillover.engine import ALL_PARTS, BaseAction, BaseSeen, BaseState
from spillover.errors import InputError, unknown
from spillover.game import Bot, Game
from spillover.games import find_game
from spillover.kernels import kernel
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
        seen, action = seen_in(game, view), game.engine.action()
        game.bots[self.name].choose(seen, action, dice_for(self.seed, seen.place, seen.turn))
        return _reply(game, self.name, seen, action)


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
    return _reply(game, name, *_choice(game, name, match, seat))


def bot_decision(game: Game, name: str, match: AnyMatch, seat: int) -> Decision:
    if game.read_bot_action and not game.bots[name].say:
        _, action = _choice(game, name, match, seat)
        return game.read_bot_action(action)
    return replace(game.read_reply(match, seat, bot_reply(game, name, match, seat)), source="bot")


def reply_for(game: Game, state: BaseState, seat: int, action: tuple[int, ...]) -> Json:
    """A recorded action in the words of a reply, without talk."""
    seen = game.engine.seen()
    game.engine.observe_table(state, seen, ALL_PARTS)
    game.engine.observe_seat(state, seat, seen, ALL_PARTS)
    reply = game.write_reply(seen, game.engine.action.from_integers(action))
    return {key: value for key, value in reply.items() if key not in ("say", "notes")}


def _choice(game: Game, name: str, match: AnyMatch, seat: int) -> tuple[BaseSeen, BaseAction]:
    seen, action = game.engine.seen(), game.engine.action()
    _choice_kernel(game, name)(match.state, seat, match.config.seed, seen, action)
    return seen, action


@cache
def _choice_kernel(game: Game, name: str) -> Callable[[BaseState, int, int, BaseSeen, BaseAction], None]:
    """One kernel, since a call from Python takes longer than most bots do."""
    observe_table, observe_seat, choose = game.engine.observe_table, game.engine.observe_seat, game.bots[name].choose

    @kernel
    def observe_and_choose(state: BaseState, seat: int, seed: int, seen: BaseSeen, action: BaseAction) -> None:
        observe_table(state, seen, ALL_PARTS)
        observe_seat(state, seat, seen, ALL_PARTS)
        choose(seen, action, dice_for(seed, seen.place, seen.turn))

    return observe_and_choose


def _reply(game: Game, name: str, seen: BaseSeen, action: BaseAction) -> Json:
    say = game.bots[name].say
    return game.write_reply(seen, action) | ({"say": say(seen, action)} if say else {})
