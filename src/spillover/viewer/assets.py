"""The viewer's static files, under the names by which pages import them."""

from collections.abc import Iterable
from pathlib import Path

from spillover.board import Board
from spillover.game import Game

STATIC = Path(__file__).with_name("static")


def modules_of(games: Iterable[Game]) -> dict[str, Path]:
    """Each ES module by its specifier: `viewer/FILE.js` or `games/GAME/FILE.js`. An import map says where they are."""
    boards: dict[str, Board | None] = {f"games/{game.name}": game.part("board") for game in games}
    folders = {"viewer": STATIC} | {prefix: board.scripts for prefix, board in boards.items() if board}
    return {f"{prefix}/{path.name}": path for prefix, folder in folders.items() for path in sorted(folder.glob("*.js"))}


def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
