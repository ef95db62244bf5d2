"""The page on which people play and watch: one document, which needs nothing but its socket."""

from base64 import b64encode
from pathlib import Path

from spillover import replay
from spillover.dialect import dialect_of
from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.viewer.assets import modules_of
from spillover.viewer.page import page_for, shell

STATIC = Path(__file__).with_name("static")
HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}  # its address holds a token
_ONLY_ITS_SOCKET = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self' ws: wss:"
)


def live_page(game: Game, rules: Json, *, with_engine: bool = False) -> str:
    """The same for every reader. `with_engine` adds the compiled rules, to draw a replay that is still growing."""
    folders = {"live": STATIC, "controls": dialect_of(game).scripts}
    modules = modules_of([game]) | {
        f"{prefix}/{path.relative_to(folder).as_posix()}": path
        for prefix, folder in folders.items()
        if folder
        for path in folder.rglob("*.js")
    }
    modules["viewer/main.js"] = modules.pop("live/main.js")  # the viewer's shell starts whatever has this name
    imports = {
        name: f"data:text/javascript;charset=utf-8;base64,{b64encode(path.read_bytes()).decode()}"
        for name, path in sorted(modules.items())
    }
    contents = {
        "rules": rules,
        "summary": game.summary,
        "sharedScore": game.shared_score,
        "hasBoard": f"games/{game.name}/board.js" in modules,
        "hasControls": "controls/controls.js" in modules,
        "styles": "\n".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css"))),
    }
    title = f"{game.name.capitalize()}, live · Spillover"
    return shell(title, [game] if with_engine else [], imports, contents, _ONLY_ITS_SOCKET)


def replay_page(game: Game, match: AnyMatch) -> str:
    return page_for(replay.decode(replay.encode(game, match, {})))
