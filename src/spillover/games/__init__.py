"""The installed games. A package adds one through the entry-point group `spillover.games`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from spillover.errors import unknown
from spillover.game import Game


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="spillover.games")}


def game_names() -> list[str]:
    return sorted(_entry_points())


def find_game(name: str) -> Game:
    if name not in game_names():
        raise unknown("game", name, game_names())
    game: Game = _entry_points()[name].load()
    return game
