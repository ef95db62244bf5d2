"""The static bundle, served under a hosting platform's content security policy."""

import gzip
import os
import subprocess
import sys
import threading
import zlib
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote
from uuid import uuid4

import pytest

from spillover.games import find_game
from spillover.viewer.bundle import build_bundle
from spillover.viewer.exports import manifest_of
from tests.support import conformance
from tests.support.paths import ROOT, SAMPLES
from tests.viewer.pages import (
    PHONE,
    about,
    bytes_of,
    each_game,
    forged,
    is_verified,
    loaded,
    overflows,
    played,
    scores_of,
    scrub,
    set_fragment,
    tick_of,
    with_wrong_hash,
)

BUILD = ROOT / "tools" / "build_replay_viewer.sh"
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:"
)
HOST_PAGE = """<!doctype html><link rel="icon" href="data:,">
<script>const heard = []; onmessage = ({ data }) => heard.push(data);</script>
<iframe src="viewer/index.html?replay=/game.replay" style="margin-top: 5000px"></iframe>"""


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *arguments):
        pass


def build(folder):
    return subprocess.run([BUILD, folder], env=os.environ | {"PYTHON": sys.executable}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    built = build(folder / "viewer")
    assert built.returncode == 0, built.stderr
    (folder / "host.html").write_text(HOST_PAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def publish(site):
    """`publish(bytes)` gives the `replay=URL` that names them."""
    folder, address = site

    def write(data):
        (folder / (name := f"{uuid4()}.replay")).write_bytes(data)
        return f"replay={quote(f'{address}/{name}', safe='')}"

    return write


@pytest.fixture
def fetch(site, publish, visit):
    """The viewer stays loaded from one replay to the next, and from one test to the next."""
    return lambda data, place="&t=0": loaded(visit(f"{site[1]}/viewer/index.html#{publish(data)}{place}"))


def drop(page, data):
    script = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt())], "a.replay"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, b64encode(data).decode())
    return loaded(page)


@pytest.fixture
def replay_bytes(tmp_path):
    return bytes_of(played("contagion"), tmp_path)


@each_game
def test_it_fetches_a_gzipped_replay_and_plays_it_in_a_loop(game, fetch, tmp_path):
    page = fetch(gzip.compress(bytes_of(played(game), tmp_path)), place="")
    assert is_verified(page)
    assert page.get_by_label("Pause").is_visible()
    assert page.get_by_label("Loop").get_attribute("aria-pressed") == "true"
    scrub(page, len(played(game).hashes))
    assert scores_of(page) == about(played(game).scores)


def test_a_chosen_or_dropped_file_takes_the_place_of_the_last_one(site, visit, tmp_path):
    page = visit(f"{site[1]}/viewer/index.html", reduced_motion="reduce", **PHONE)
    for game in "ecos", "signals":
        with page.expect_file_chooser() as chooser:
            page.get_by_label("Choose a replay").click()
        chooser.value.set_files(played(game).save(tmp_path / f"{game}.replay"))
        page.wait_for_selector(f"h1:text('{game}')")
        assert not overflows(page)
    drop(page, zlib.compress(bytes_of(played("contagion"), tmp_path))).keyboard.press("End")
    assert scores_of(page) == about(played("contagion").scores)


@pytest.mark.parametrize(("game", "mark"), [("contagion", "#"), ("signals", "?"), ("ecos", "#")])
def test_more_replays_of_one_game_open_by_address_drop_and_back_each_in_its_own_place(
    game, mark, site, publish, visit, tmp_path
):
    first, second, dropped = (bytes_of(played(game).at(turns), tmp_path) for turns in (2, 3, 4))
    viewer = f"{site[1]}/viewer/index.html"

    def shown():
        """The tick, and the turns that the replay has."""
        assert is_verified(loaded(page))
        return tick_of(page), int(page.get_attribute(".inspector input", "max"))

    def old_board_is_freed():
        page.wait_for_timeout(50)
        page.request_gc()
        return page.evaluate("oldBoard.deref() === undefined")

    address = f"{viewer}#{publish(first)}&t=2" if mark == "#" else f"{viewer}?{publish(first)}#t=2"
    page = visit(address, reduced_motion="reduce")
    assert shown() == (2, 2)
    set_fragment(page, f"{publish(second)}&t=3")
    assert shown() == (3, 3)

    page.evaluate("() => { window.oldBoard = new WeakRef(document.querySelector('.stage')); }")
    drop(page, dropped)
    assert shown() == (0, 4)
    assert any(old_board_is_freed() for _ in range(40))  # a timer or a frame that is still due may hold it
    assert (page.url.removesuffix("#t=0"), page.get_by_text("Copy link").count()) == (viewer, 0)
    for earlier in (3, 3), (2, 2):
        page.go_back()
        assert shown() == earlier
    assert (page.url, page.locator(".playback-bar .copy-link").count()) == (address, 1)


@pytest.mark.parametrize("outcome", ["ready", "error"])
def test_it_reports_to_the_page_that_frames_it_even_out_of_sight(outcome, site, visit, replay_bytes):
    (site[0] / "game.replay").write_bytes(replay_bytes if outcome == "ready" else b"nonsense")
    page = visit(f"{site[1]}/host.html", reduced_motion="reduce")
    page.wait_for_function("() => heard.length === 2")
    loading, last = page.evaluate("heard")
    assert loading == {"src": "coworld-replay", "type": "loading"}
    assert (last["type"], "message" in last) == (outcome, outcome == "error")


def changing(kind, **values):
    return lambda data: forged(data, kind, lambda message: message.update(values))


ALTERED = {
    "Tick 7 differs": lambda data: with_wrong_hash(data, 7),
    "checksum is wrong": lambda data: data.replace(b'"name":"sentinel"', b'"name":"champion"'),
    "scores are recorded as": changing("result", results={"scores": [1] * 6}),
    "Tick 1 differs": changing("decision", action=[4, 3, 2, 2, 2, 0, 0, 0, 0, 0, 0]),
}


@pytest.mark.parametrize("finding", ALTERED)
def test_an_altered_file_is_shown_but_not_as_verified(finding, fetch, replay_bytes):
    page = fetch(ALTERED[finding](replay_bytes))
    assert not is_verified(page)
    assert finding in page.get_by_role("alert").inner_text()
    assert page.is_visible(".arena canvas")


def test_a_file_from_before_the_game_gained_a_setting_still_verifies(fetch, replay_bytes):
    assert is_verified(fetch(changing("spillover", params=[20])(replay_bytes)))


@pytest.mark.parametrize("name", ["contagion-format-1", "contagion-commons"])
def test_a_sample_from_before_deals_and_one_with_them_both_verify(name, fetch):
    assert is_verified(fetch((SAMPLES / f"{name}.replay").read_bytes()))


UNUSABLE = {
    "weeks out of range": lambda data: forged(
        data, "spillover", lambda chat: chat.update(params=[2**40, *chat["params"][1:]])
    ),
    "lockdown out of range": changing("decision", action=[99, *[0] * 10]),
    "turn 1 is malformed": changing("decision", action=[0.5] * 11),
    "out of order": changing("decision", turn=9),
    "needs a newer viewer": changing("spillover", format=2),
    "cut short": lambda data: data[:-10],
    "compression is damaged": lambda data: gzip.compress(data)[:-30],
    "larger than the limit": lambda data: gzip.compress(data + bytes(33 * 2**20), 1),
    "spillover view FILE": lambda data: b'{"protocol": "contagion.replay.v1"}',
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_file_is_refused_with_its_cause(cause, fetch, replay_bytes):
    page = fetch(UNUSABLE[cause](replay_bytes))
    assert not is_verified(page)
    assert cause in page.get_by_role("alert").inner_text()


@pytest.mark.parametrize("text", ["xylophone", "x^2 + 1", "xé"])
def test_a_text_that_starts_as_compressed_files_do_is_just_no_replay(text, fetch):
    assert "not a Spillover replay" in fetch(text.encode()).get_by_role("alert").inner_text()


@pytest.mark.parametrize("path", conformance.files("signals/replays/bots.replay"))
def test_an_originals_container_is_sent_to_the_command(path, fetch):
    assert "spillover view FILE" in fetch(path.read_bytes()).get_by_role("alert").inner_text()


@each_game
def test_every_number_that_sizes_or_steers_a_kernel_has_limits(game):
    unbounded = [limit["name"] for limit in manifest_of(find_game(game))["paramLimits"] if None in limit["range"]]
    assert unbounded == []


def test_building_replaces_an_earlier_bundle_and_nothing_else(tmp_path):
    bundle = tmp_path / "new" / "bundle"
    build_bundle(bundle)
    (bundle / "stale.js").touch()
    build_bundle(bundle)
    assert sorted(path.name for path in bundle.iterdir()) == ["games", "index.html", "viewer"]
    refused = build(tmp_path)
    assert (refused.returncode, "left as it is" in refused.stderr) == (1, True)
    assert (bundle / "index.html").exists()
