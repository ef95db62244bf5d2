"""Game after game in Chromium, as a person plays them."""

import threading

import pytest

import spillover
from spillover import games
from spillover.analysis.reviewing import Reviewer
from spillover.server import remote_seat
from tests.server.clients import Contagion
from tests.server.people import CALM, PHONE, choose, commit, fits_its_width, press, reach
from tests.server.solo.servers import COMPILING, saved_in, solo_server
from tests.server.tables import dial, eventually, next_frame, socket_url
from tests.support.paths import ROOT

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def play_to_the_end(page, first_turn=1):
    for turn in range(first_turn, 5):
        commit(page, turn)
    page.wait_for_selector(".outcome:visible")


def compared(page):
    page.wait_for_selector(".comparison li")
    rows = [row.locator("b").all_inner_texts() for row in page.locator(".comparison li").all()]
    return {name: float(score.replace(",", "")) for name, score in rows}


def test_a_person_learns_from_a_game_tries_again_and_starts_another(tmp_path, open_page, monkeypatch):
    may_review, row = threading.Event(), Reviewer.row
    monkeypatch.setattr(Reviewer, "row", lambda *arguments: may_review.wait(COMPILING) and row(*arguments))
    with solo_server("contagion") as owner:
        page = open_page(owner.link, **CALM)
        page.set_default_timeout(1000 * COMPILING)
        spectator = open_page(f"{owner.site}/client/global", **CALM)
        reach(page, 1)
        assert "aid, up to 200 a week from your ledger, and say a line" in page.inner_text(".advice")
        choose(page, "Lockdown", "4")
        play_to_the_end(page)
        page.reload()
        scores = compared(page)  # while the review is still at work
        assert page.inner_text(".regrets") == "Your moves are being reviewed…"
        may_review.set()
        eventually(lambda: saved_in(tmp_path)[0].done)
        (first,) = saved_in(tmp_path)
        bots = {
            bot: spillover.play("contagion", [bot], config=first.config).scores[0] for bot in ("sentinel", "expert")
        }
        assert scores == {"You": first.scores[0]} | bots
        page.locator(".regrets .bar").nth(2).click()
        assert f"-{spillover.review(first)[2]['regret']:,.0f} ±" in page.inner_text(".moves .prices")
        assert page.inner_text(".clock") == "Week 2 of 4"
        assert "Lockdown\t4\t0" in page.inner_text(".moves .replies")
        press(page, "Watch the replay")
        page.frame_locator("iframe").get_by_text("Regret by week").wait_for()
        press(page, "Close")
        spectator.wait_for_selector(".outcome:visible")
        assert spectator.get_by_role("button", name="New game").count() == 0

        press(page, "Try again from this turn")
        reach(page, 3)
        choose(page, "Lockdown", "0")
        play_to_the_end(page, first_turn=3)
        again = compared(page)
        assert again["You"] > again["Your last try"] == first.scores[0]

        press(page, "New game")
        page.get_by_role("radio", name="Ecos").check()
        page.get_by_label("Variant").select_option("harsh-spring")
        page.get_by_label("Opponents").select_option("opportunist")
        press(page, "Start the game")
        commit(page, 1)
        reach(page, 2)
        spectator.get_by_role("heading", name="Ecos").wait_for()
        owner.halt()
        page.get_by_role("heading", name="The host stopped the game").wait_for()
        page.get_by_role("button", name="Watch the replay").wait_for()
        assert page.locator(":is(.comparison, .moves, .new-game, .buttons > button):visible").count() == 1
    (ecos,) = [episode for episode in saved_in(tmp_path) if episode.game == "ecos"]
    assert (len(saved_in(tmp_path)), ecos.config["variant"], ecos.players[1].bot) == (3, "harsh-spring", "opportunist")


def test_word_of_a_missed_last_turn_leaves_the_review_in_sight(open_page, monkeypatch):
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", 0)
    with solo_server("contagion") as owner:
        with Contagion(socket_url(owner.link)) as leaver:
            leaver.answer(leaver.next_question()[0], {"lockdown": 0, "testing": 0})
            leaver.next_question()
        with dial(f"{socket_url(owner.site)}/global") as spectator:
            next_frame(spectator, "table", phase="over")
        page = open_page(owner.link, **CALM)
        page.wait_for_selector(".regrets .bar", timeout=1000 * COMPILING)
        assert page.inner_text(".outcome .lapse").startswith("You missed 3 weeks")
        assert page.locator(".moves").bounding_box()["y"] == page.locator(".outcome").bounding_box()["y"]
        by_bot = [text.endswith("a bot's move") for text in page.locator(".stepper option").all_inner_texts()]
        assert by_bot == [False, True, True, True]


@pytest.fixture
def with_fishery(tmp_path, monkeypatch):
    (about := tmp_path / "fishery-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: fishery\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[spillover.games]\nfishery = fishery:GAME\n")
    for folder in tmp_path, ROOT / "examples/fishery":
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(games, "_entry_points", games._entry_points.__wrapped__)


@pytest.mark.slow
@pytest.mark.usefixtures("with_fishery")
def test_with_no_game_a_phone_opens_on_the_menu_and_an_outside_game_works_too(tmp_path, open_page):
    with solo_server() as owner:
        page = open_page(owner.link, **PHONE)
        page.set_default_timeout(1000 * COMPILING)
        page.get_by_role("radio", name="Fishery").check()
        page.get_by_label("Variant").select_option("short")
        assert "Fishes lightly" in page.inner_text(".start")
        assert fits_its_width(page)
        press(page, "Start the game")
        commit(page, 1)
        reach(page, 2)
        press(page, "Rules")
        assert "for 4 seasons" in page.inner_text(".rules")
        press(page, "Close")

        press(page, "New game")
        page.get_by_text("This ends the game under way").wait_for()
        press(page, "Start the game")
        play_to_the_end(page)
        scores = compared(page)
        page.get_by_text("Against the bot warden").wait_for()
        assert fits_its_width(page)
    press(page, "Try again from this turn")
    page.locator(".again .failed").get_by_text("The server has stopped").wait_for()
    page.problems = [problem for problem in page.problems if "Failed to load resource" not in problem]
    abandoned, whole = sorted(saved_in(tmp_path), key=lambda episode: episode.turn)
    assert (abandoned.turn, abandoned.stop_cause, whole.turn) == (1, "abandoned", 4)
    assert scores == {"You": whole.scores[0], "warden": spillover.play("fishery", config=whole.config).scores[0]}
