import pytest

from spillover.match import Decision, Match
from spillover.replay import encode
from spillover.viewer import notebook_html
from spillover.viewer.assets import inlined, modules_of
from spillover.viewer.page import shell
from tests.viewer.outside_game import GAME
from tests.viewer.pages import forged, is_verified, loaded, scores_of, scrub


@pytest.fixture
def match(tmp_path, monkeypatch):
    """Installed as a package is, so that the process that compiles it can find it."""
    installed = tmp_path / "pond-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: pond\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[spillover.games]\npond = tests.viewer.outside_game:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    match = Match.start(GAME.engine, GAME.config.resolve())
    while not match.done:
        match = match.after([Decision((2,), say="Leave some"), Decision((7,))])
    return match


def test_a_game_with_no_board_gets_plates_a_feed_and_a_score_chart(match, visit, tmp_path):
    (tmp_path / "page.html").write_text(notebook_html(GAME, match, {}), encoding="utf-8")
    page = loaded(visit((tmp_path / "page.html").as_uri()).locator("iframe").element_handle().content_frame())
    assert is_verified(page)
    scrub(page, 3)
    assert scores_of(page) == [6, 21]
    assert page.inner_text(".end-card h2") == "Otter wins"
    assert page.locator(".decision").first.text_content() == "Heron net size 2Leave some"
    assert page.locator(".chart polyline").count() == 2
    page.click(".plate")
    assert page.inner_text(".verdict") == "net size 2"

    colours_of_nine_seats = """import("viewer/plain.js").then(({ plainGame }) =>
        plainGame({ recording: { game: { seats: 9 } } }).board.seats().map(({ colour }) => {
            document.body.style.color = `var(--${colour})`;
            return getComputedStyle(document.body).color;
        }))"""
    assert len(set(page.evaluate(colours_of_nine_seats))) == 9


def test_a_file_that_makes_the_rules_run_for_ever_does_not_hang_the_page(match, open_page, tmp_path):
    (tmp_path / "page.html").write_text(shell("Pond", [GAME], inlined(modules_of([GAME])), {}), encoding="utf-8")
    (tmp_path / "a.replay").write_bytes(forged(encode(GAME, match, {}), "spillover", lambda m: m.update(params=[4])))
    page = open_page((tmp_path / "page.html").as_uri())
    page.clock.install()
    with page.expect_worker():
        page.set_input_files("[type=file]", tmp_path / "a.replay")
    assert "again" in page.inner_text(".notice")
    page.clock.fast_forward(21_000)
    assert "still running after" in page.get_by_role("alert").inner_text()

    for name in "first", "second":
        (tmp_path / name).write_bytes(encode(GAME, match, {}))
        page.set_input_files("[type=file]", tmp_path / name)
        assert is_verified(loaded(page))
