"""The pages on which people play, watch and choose a game. Each is one document, which needs nothing but its server."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from markdown_it import MarkdownIt
from starlette.responses import HTMLResponse

from spillover import replay
from spillover.dialect import dialect_of
from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.viewer.assets import inlined, modules_in, modules_of
from spillover.viewer.page import SeatReview, page_for, shell

STATIC = Path(__file__).with_name("static")
HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}  # an address may hold a token
_MARKDOWN = MarkdownIt("js-default")  # which has tables, and takes HTML for text
_ONLY_ITS_SERVER = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self' ws: wss:"
)


def response(page: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse(page, status, HEADERS)


def live_page(game: Game, rules: Json, *, with_engine: bool = False, solo: Json | None = None) -> str:
    """`with_engine` adds the compiled rules, to draw a replay that is still growing. `solo` lets it start games."""
    scripts = dialect_of(game).scripts
    modules = modules_of([game]) | (modules_in(scripts, "controls") if scripts else {})
    contents = {
        "rules": rules | {key: _MARKDOWN.render(rules[key]) for key in ("briefing", "rulebook") if rules[key]},
        "summary": game.summary,
        "sharedScore": game.shared_score,
        "hasBoard": f"games/{game.name}/board.js" in modules,
        "hasControls": "controls/controls.js" in modules,
        "solo": solo,
    }
    return _page(f"{game.name.capitalize()}, live", "live/main.js", modules, contents, [game] if with_engine else [])


def menu_page(menu: Json) -> str:
    return _page("New game", "live/solo/main.js", modules_of([]), {"menu": menu}, [])


def replay_page(game: Game, match: AnyMatch, reviews: Iterable[SeatReview] = ()) -> str:
    return page_for(replay.decode(replay.encode(game, match, {})), reviews=reviews)


def _page(title: str, main: str, modules: Mapping[str, Path], contents: Json, engines: list[Game]) -> str:
    modules = {**modules, **modules_in(STATIC, "live")}
    modules["viewer/main.js"] = modules.pop(main)  # the viewer's shell starts whatever has this name
    sheets = [*sorted(STATIC.glob("*.css")), *sorted(STATIC.glob("*/*.css"))]  # the later outrank the earlier
    styles = "\n".join(path.read_text(encoding="utf-8") for path in sheets)
    return shell(f"{title} · Spillover", engines, inlined(modules), contents | {"styles": styles}, _ONLY_ITS_SERVER)
