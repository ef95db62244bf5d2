"""Reading a model's text with no episode at hand."""

from functools import cache, reduce

from spillover.game import Game
from spillover.games import find_game
from spillover.match import Json, Match
from spillover.replies.choosing import reply_in


def read_reply(text: str, game: str | None = None) -> Json:
    """The reply in a model's text. If there is none, InvalidReplyError says what is wrong.

    With `game`, it is read as a seat's text is. Without, it is the last object outside reasoning, of any keys.
    """
    return reply_in(text, None if game is None else _schema_of_any_seat(find_game(game)))


@cache
def _schema_of_any_seat(game: Game) -> Json:
    configs = [game.config.resolve(variant=name, seed=0) for name in game.config.variants]
    views = [game.view(Match.start(game.engine, config), seat) for config in configs for seat in range(game.seats)]
    return reduce(_widened, map(game.briefing.reply_schema, views))


def _widened(schema: Json, other: Json) -> Json:
    """A schema with the keys and choices of both."""
    both = other | schema
    for key in schema.keys() & other.keys():
        if isinstance(schema[key], dict) and isinstance(other[key], dict):
            both[key] = _widened(schema[key], other[key])
        elif key == "enum":
            both[key] = schema[key] + other[key]
    return both
