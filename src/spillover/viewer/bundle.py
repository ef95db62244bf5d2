"""The viewer as a folder of static files. Run as `python -m spillover.viewer.bundle FOLDER`."""

import shutil
import sys
from pathlib import Path

from spillover.errors import InputError
from spillover.games import find_game, game_names
from spillover.viewer.assets import modules_of
from spillover.viewer.page import shell


def build_bundle(folder: Path) -> None:
    """Make `folder` anew, with a viewer for every installed game. Only an earlier bundle is ever deleted."""
    if folder.exists() and not _is_replaceable(folder):
        raise InputError(f"{folder} holds something other than a viewer bundle, so it is left as it is.")
    games = [find_game(name) for name in game_names()]
    page = shell("Spillover replay viewer", games, {"viewer/": "./viewer/", "games/": "./games/"}, {})
    if folder.exists():
        shutil.rmtree(folder)
    for name, source in modules_of(games).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    (folder / "index.html").write_text(page, encoding="utf-8")


def _is_replaceable(folder: Path) -> bool:
    return folder.is_dir() and (not any(folder.iterdir()) or (folder / "viewer" / "pen.js").is_file())


if __name__ == "__main__":
    try:
        build_bundle(Path(sys.argv[1]))
    except InputError as error:
        sys.exit(f"Error: {error}")
