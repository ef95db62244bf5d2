"""Pages that only say something: what this server is, or why an address opens nothing. They need no script or token."""

from html import escape
from string import Template

from starlette.responses import Response

from spillover.game import Game
from spillover.server import pages
from spillover.viewer.assets import static_text

ABOUT = "Spillover hosts games for language models, programs and people, in which your choices land on the others."
TO_PLAY = "To play, open your seat's own link. Whoever started this server has it in their terminal."
SECONDS_BETWEEN_LOOKS = 3


def front_page(game: Game) -> Response:
    heading = f"A game of {game.name}"
    return _notice(200, heading, game.summary, TO_PLAY, link=("client/global", "Watch the game"))


def no_game_yet() -> Response:
    """The browser asks again, until there is one."""
    notice = _notice(200, "No game has begun", "This page will change when one does.", TO_PLAY)
    notice.headers["Refresh"] = str(SECONDS_BETWEEN_LOOKS)
    return notice


def wrong_link(status: int) -> Response:
    return _notice(
        status,
        "This link opens nothing here",
        "A part of it may be missing, or the server may have been started again, which makes new links.",
        "Ask the host for yours, and copy all of it.",
        link=("..", "What is this server?"),
    )


def not_found() -> Response:
    return _notice(404, "There is no such page", TO_PLAY, link=("/", "What is this server?"))


def _notice(status: int, heading: str, *paragraphs: str, link: tuple[str, str] | None = None) -> Response:
    """`link` is an address and its label."""
    body = [f"<p>{escape(text)}</p>" for text in paragraphs]
    button = ['<a class="pill" href="{}">{}</a>'.format(*map(escape, link))] if link else []
    page = Template((pages.STATIC / "notice.html").read_text(encoding="utf-8")).substitute(
        styles=static_text("theme.css", "parts/parts.css"),
        heading=escape(heading),
        body="\n".join(body + button),
        about=escape(ABOUT),
    )
    return pages.response(page, status)
