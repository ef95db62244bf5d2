"""The viewer's static files, under the names by which pages import them.

What lies at the top of `static` is what other packages' boards import, so those names stay. Of its folders, `replay`
reads a file and plays it again, `parts` is shared with live pages, `page` is the replay page, and `review` draws
reviews.
"""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path

from spillover.board import Board
from spillover.game import Game

STATIC = Path(__file__).with_name("static")


def modules_of(games: Iterable[Game]) -> dict[str, Path]:
    """Each ES module by its specifier: `viewer/PATH.js` or `games/GAME/PATH.js`. An import map says where they are."""
    boards: dict[str, Board | None] = {f"games/{game.name}": game.part("board") for game in games}
    folders = {"viewer": STATIC} | {prefix: board.scripts for prefix, board in boards.items() if board}
    return {name: path for prefix, folder in folders.items() for name, path in modules_in(folder, prefix).items()}


def modules_in(folder: Path, prefix: str) -> dict[str, Path]:
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path for path in sorted(folder.rglob("*.js"))}


def inlined(modules: Mapping[str, Path]) -> dict[str, str]:
    """An import map's entries that hold the modules themselves."""
    return {
        name: f"data:text/javascript;charset=utf-8;base64,{b64encode(path.read_bytes()).decode()}"
        for name, path in modules.items()
    }


def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
