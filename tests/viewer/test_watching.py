"""A page, opened from disk, plays its replay again and shows what Python computed."""

import pytest

import spillover
from spillover import replay
from tests.support import conformance
from tests.viewer.pages import (
    PHONE,
    about,
    bytes_of,
    each_game,
    forged,
    is_verified,
    loaded,
    overflows,
    page_file,
    picture_of,
    played,
    scores_of,
    scrub,
    set_fragment,
    tick_of,
    with_wrong_hash,
)


@pytest.fixture
def watch_with_clock(open_page, tmp_path):
    """The page's time stands still, but for `page.clock`."""

    def open_replay(episode, fragment=""):
        page = open_page("about:blank")
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.opened = page_file(episode, tmp_path).as_uri()
        page.goto(page.opened + fragment)
        return loaded(page)

    return open_replay


def frames_until(page, selector, milliseconds):
    """Returns how many frames it took, each of that length."""
    for frames in range(100):
        if page.is_visible(selector):
            return frames
        page.clock.fast_forward(milliseconds)
    raise AssertionError(f"{selector} never showed")


@each_game
def test_a_replay_verifies_plays_to_its_end_and_scrubs_back(game, watch_with_clock):
    episode = played(game)
    middle = episode.at(episode.turn // 2)
    page = watch_with_clock(episode, f"#t={len(middle.hashes)}")
    assert is_verified(page)
    picture = picture_of(page)

    scrub(page, 0)
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play", exact=True).click()
    assert frames_until(page, ".end-card", 210) > 5
    assert tick_of(page) == len(episode.hashes)
    assert scores_of(page) == about(episode.scores)
    final = [page.inner_text(f'.end-card [data-seat="{seat}"] .score') for seat in range(episode.seats)]
    assert [float(text.replace(",", "")) for text in final] == about(episode.scores)
    assert picture_of(page) != picture

    scrub(page, len(middle.hashes))
    assert scores_of(page) == about(middle.scores)
    assert picture_of(page) == picture
    assert page.inner_text(".feed h3 >> nth=0").endswith(f" {middle.turn}")
    assert page.is_hidden(".end-card")


@each_game
@pytest.mark.parametrize("turns", [0, 2])
def test_a_deadline_ending_verifies_and_is_named(game, turns, watch):
    episode = played(game).at(turns)
    episode.stop("out of time")
    page = watch(episode, tick=10_000)
    assert is_verified(page)
    assert page.text_content(".end-card .kicker") == "Stopped early: out of time"
    assert scores_of(page) == about(episode.scores)


CHANGED = [
    ("contagion", -1_164_714_236_248_866, {"variant": "fog", "weeks": 40, "announceVariant": True}),
    ("signals", 2**63 - 1, {"ewLinkCells": 16, "nsLinkCells": 2, "ewGateCells": 1, "nsGateCells": 16, "turnTicks": 5}),
    ("ecos", -(2**63) + 1, {"fieldW": 2000, "fieldH": 2000, "capGrass": 400, "capGrazers": 400, "capPredators": 200}),
]


@pytest.mark.parametrize(("game", "seed", "config"), CHANGED, ids=[case[0] for case in CHANGED])
def test_a_changed_config_with_an_extreme_seed_verifies_and_fits_a_phone(game, seed, config, watch):
    episode = spillover.play(game, seed=seed, config=config)
    page = watch(episode, tick=10_000, **PHONE)
    assert is_verified(page)
    assert f"seed {seed}." in page.get_attribute(".badge", "title")
    assert scores_of(page) == about(episode.scores)
    assert not overflows(page)
    assert page.locator(".end-card tbody small:visible").count() == episode.seats  # its title may name one of them
    captions = page.locator(".chart figcaption")
    assert captions.evaluate_all("boxes => boxes.filter(box => box.scrollHeight > box.clientHeight).length") == 0


@each_game
def test_a_tampered_replay_gets_its_page_with_a_warning_that_names_the_tick(game, watch, tmp_path):
    page = watch(with_wrong_hash(bytes_of(played(game), tmp_path), 3))
    assert not is_verified(page)
    assert "Tick 3 differs" in page.get_by_role("alert").inner_text()
    assert page.inner_text(".badge") == "Not verified"
    assert page.is_visible(".arena canvas")


def test_a_fault_that_only_python_can_find_is_not_shown_as_verified(watch, tmp_path):
    data = forged(bytes_of(played("contagion"), tmp_path), "result", lambda chat: chat["results"].update(totalDeaths=0))
    page = watch(data)
    assert not is_verified(page)
    assert "totalDeaths" in page.get_by_role("alert").inner_text()


@pytest.mark.parametrize(
    "path",
    [
        *conformance.files("contagion/replays/talk*"),
        *conformance.files("signals/replays/deadline.replay"),
        *conformance.files("ecos/replays/messy*"),
    ],
)
def test_an_originals_replay_verifies(path, watch):
    page = watch(path.read_bytes(), tick=10_000)
    assert is_verified(page)
    assert scores_of(page) == about(replay.read(path).recording.results["scores"])


def test_keys_and_the_address_move_the_playhead(watch):
    page = watch(played("signals"), tick=20)
    moves = [("ArrowRight", 21), ("ArrowLeft", 20), ("]", 24), ("]", 32), ("[", 24), ("End", 256), ("Home", 0)]
    for key, tick in moves:
        page.keyboard.press(key)
        assert tick_of(page) == tick
    set_fragment(page, "t=100")
    assert tick_of(page) == 100
    page.get_by_label("Step forward").click()
    page.wait_for_url("**#t=101")


def test_it_plays_by_itself_and_loops_when_asked(watch_with_clock):
    page = watch_with_clock(played("contagion").at(1))
    frames_until(page, ".end-card", 250)
    for key in ("l", "Home", "Space"):
        page.keyboard.press(key)
    assert frames_until(page, ".end-card", 250) > 0
    assert frames_until(page, ".arena:has(.end-card[hidden])", 250) > 4


def test_with_reduced_motion_it_waits_to_be_played(watch):
    page = watch(played("ecos"), tick=None, reduced_motion="reduce")
    assert page.get_by_role("button", name="Play", exact=True).is_visible()
    assert tick_of(page) == 0


def test_the_board_follows_the_theme_which_outlasts_a_reload_and_is_sharp_on_a_dense_screen(open_page, tmp_path):
    page = loaded(open_page(page_file(played("contagion"), tmp_path).as_uri() + "#t=5", device_scale_factor=2))
    light = picture_of(page)
    page.get_by_label("Switch between light and dark").click()
    assert picture_of(page) != light
    assert page.locator(".arena canvas").evaluate("canvas => canvas.width / canvas.clientWidth") == pytest.approx(
        2, abs=0.01
    )
    page.reload()
    assert loaded(page).get_attribute("html", "data-theme") == "dark"


def test_an_episode_shows_itself_in_a_notebook(visit, tmp_path):
    (tmp_path / "notebook.html").write_text("<!doctype html>" + played("ecos")._repr_html_(), encoding="utf-8")
    page = visit((tmp_path / "notebook.html").as_uri(), reduced_motion="reduce")
    frame = loaded(page.locator("iframe").element_handle().content_frame())
    assert is_verified(frame)
    assert frame.evaluate("origin") == "null"
    assert frame.get_by_text("Copy link").count() == 0  # it has no address
