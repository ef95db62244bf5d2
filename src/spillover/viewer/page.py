"""A replay as one HTML file that needs nothing else."""

import gzip
import html
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from string import Template
from typing import Protocol

from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.replay import Replay, encode
from spillover.viewer.assets import inlined, modules_of, static_text
from spillover.viewer.exports import manifest_of
from spillover.viewer.webassembly import module_of

_STYLES = (
    "theme.css",
    "parts/parts.css",
    "parts/charts.css",
    "page/playback_bar.css",
    "page/feed.css",
    "page/cards.css",
    "review/review.css",
    "page/page.css",
)
_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data:"
)


class SeatReview(Protocol):
    """What `spillover.review` returns."""

    seat: int
    reference: str
    stakes: float
    notes: list[str]

    def __iter__(self) -> Iterator[Json]: ...


def page_for(replay: Replay, transcript: list[Json] | None = None, reviews: Iterable[SeatReview] = ()) -> str:
    """The page of a replay that has been read. A transcript is private: whoever has the page can read it."""
    match = _with_hashes(replay.match, replay.recording.hashes)
    mismatch = vars(replay.mismatch) if replay.mismatch else None
    return _page(replay.game, match, replay.recording.as_recorded, mismatch, transcript, reviews)


def review_document(one: SeatReview) -> Json:
    """As `review.js` takes it."""
    return {"seat": one.seat, "reference": one.reference, "stakes": one.stakes, "notes": one.notes, "rows": [*one]}


def decision_link(turn: int, seat: int) -> str:
    """What to add to a page's address so that it opens on that decision. Turns count from 1."""
    return f"#turn={turn}&seat={seat}"


def notebook_html(game: Game, match: AnyMatch, as_recorded: Json) -> str:
    """The page in a frame that cannot reach the notebook around it."""
    page = html.escape(_page(game, match, as_recorded, None, None, ()))
    return (
        f'<iframe sandbox="allow-scripts" title="Replay of {html.escape(game.name)}" srcdoc="{page}" '
        'style="width: 100%; height: 760px; border: 0; border-radius: 12px"></iframe>'
    )


def shell(title: str, games: Iterable[Game], imports: Mapping[str, str], contents: Json, policy: str = "") -> str:
    """The viewer's HTML for these games. `contents` is what `main.js` finds in it besides them."""
    manifests = [manifest_of(game) | {"module": _packed(module_of(game))} for game in games]
    return Template(static_text("index.html")).substitute(
        title=html.escape(title),
        policy=f'<meta http-equiv="Content-Security-Policy" content="{policy}">' if policy else "",
        styles=static_text(*_STYLES),
        imports=_script_json({"imports": imports}),
        contents=_script_json({"games": manifests, **contents}),
    )


def _page(
    game: Game,
    match: AnyMatch,
    as_recorded: Json,
    mismatch: Json | None,
    transcript: list[Json] | None,
    reviews: Iterable[SeatReview],
) -> str:
    contents = {
        "replay": _packed(encode(game, match, as_recorded)),
        "verdict": {"mismatch": mismatch},
        "aliases": game.aliases(match),
        "transcript": None if transcript is None else _packed(_strict_json(transcript).encode()),
        "reviews": [*map(review_document, reviews)],
    }
    title = f"{game.name.capitalize()}, seed {match.config.seed} · Spillover"
    return shell(title, [game], inlined(modules_of([game])), contents, _NO_NETWORK)


def _with_hashes(match: AnyMatch, recorded: Sequence[int] | None) -> AnyMatch:
    """The match with the hashes that its file had, so that the browser checks those and not our own."""
    if recorded is None:
        return match
    left = iter(recorded)
    return replace(match, turns=tuple(replace(t, hashes=tuple(islice(left, len(t.hashes)))) for t in match.turns))


def _packed(data: bytes) -> str:
    return b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def _strict_json(value: object) -> str:
    """With null for NaN and the infinities, which Python reads and writes but a browser refuses."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda name: None))


def _script_json(value: Json) -> str:
    """JSON that no text inside can make end its script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
