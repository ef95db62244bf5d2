"""The page on which people play and watch: one document, which needs nothing but its socket."""

from pathlib import Path

from spillover.game import Game
from spillover.match import AnyMatch, Json

STATIC = Path(__file__).with_name("static")
HEADERS: dict[str, str] = {}


def live_page(game: Game, rules: Json, *, with_engine: bool = False) -> str:
    return "<!doctype html>"


def replay_page(game: Game, match: AnyMatch) -> str:
    return ""
