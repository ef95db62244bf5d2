"""`view --review`, links to a decision, and a game that another player took over."""

import json

import pytest

import spillover
from spillover.viewer import decision_link
from tests.support.model_server import ModelServer, Says
from tests.viewer.pages import PHONE, command, loaded, overflows, played, resize, scrub, set_fragment, tick_of

BLUNDER, TAKEOVER = 3, 5


def panics_once(request):
    """The expert's moves, but for one."""
    turn, reply = request.view["week"] + 1, spillover.bot("contagion", "expert")(request.view)
    reply |= {"lockdown": 4, "testing": 3} if turn == BLUNDER else {}
    return Says(json.dumps(reply), reasoning=f"Thinking in week {turn}")


def test_a_link_opens_a_blunder_with_the_experts_move_beside_the_reasoning(visit, tmp_path):
    first, second, path = tmp_path / "first.replay", tmp_path / "second.replay", tmp_path / "page.html"
    with ModelServer(panics_once) as server:
        begun = spillover.play("contagion", ["sentinel", server.model("openai", prompt="Be bold")], seed=3, out=first)
    options = "--from", first, "--turn", TAKEOVER, "--seat", "same", "--seat", "expert", "--out", second
    command("play", *options)
    transcript = second.with_suffix(".transcript.jsonl")
    command("view", second, "--review", "--transcript", transcript, "--out", path)
    row = spillover.review(spillover.load(second), seat=1)[BLUNDER - 1]
    model = begun.players[1].name

    page = loaded(visit(path.as_uri() + decision_link(BLUNDER, 1)))
    assert (tick_of(page), page.inner_text(".verdict .judged")) == (BLUNDER, "blunder")
    figures = [float(text.split("±")[0].replace(",", "")) for text in page.locator(".prices dd").all_inner_texts()]
    assert figures == pytest.approx([-row["regret"], row["spillover"]], abs=0.5)
    lockdown = page.locator(".replies .differs", has_text="lockdown").locator("td").all_inner_texts()
    assert lockdown == ["4", str(row["expert"]["lockdown"])]
    assert "Rollouts start from the true state" in page.inner_text(".review")
    assert "Be bold" in page.text_content(".exchange > details")
    reasoning = page.get_by_text(f"Thinking in week {BLUNDER}").bounding_box()
    assert reasoning["x"] + reasoning["width"] <= page.locator(".review").bounding_box()["x"]
    assert page.get_by_label("Seat", exact=True).input_value().endswith(model)

    page.get_by_label("Later").click()
    assert "would have made the same move" in page.inner_text(".review")
    page.wait_for_url(f"**{decision_link(BLUNDER + 1, 1)}")
    page.get_by_label("Seat", exact=True).select_option(index=0)
    assert page.is_hidden(".review")
    page.keyboard.press("Escape")
    page.wait_for_url(f"**#t={BLUNDER}")

    heights = page.locator(".bar i").evaluate_all("bars => bars.map(bar => parseFloat(bar.style.height))")
    assert [turn for turn, height in enumerate(heights, 1) if height] == [BLUNDER]
    assert "(blunder)" in page.get_by_role("group", name="Verdicts").locator("i").get_attribute("title")
    assert page.locator(".plate .name").nth(1).inner_text() == model
    scrub(page, TAKEOVER + 1)
    assert page.locator(".plate .name").nth(1).inner_text() == "expert"
    assert "expert takes over" in page.inner_text(".feed")
    assert page.text_content('.end-card [data-seat="1"] .names') == f"{model} → expert"

    resize(page, PHONE["viewport"])
    page.locator(".bar").nth(BLUNDER - 1).click()
    assert (tick_of(page), page.inner_text(".verdict .judged")) == (BLUNDER, "blunder")
    assert not overflows(page)


def test_a_link_to_a_decision_needs_no_review_and_one_to_no_decision_opens_none(watch):
    episode = played("signals")
    page = watch(episode, tick=3)
    for missing in decision_link(episode.turn + 1, 0), decision_link(1, episode.seats):
        set_fragment(page, missing)
        assert (page.is_hidden(".inspector"), tick_of(page)) == (True, 3)
    set_fragment(page, decision_link(4, 2))
    assert page.is_visible(".inspector")
    assert page.locator(".inspector select").evaluate("select => select.selectedIndex") == 2
    assert tick_of(page) == len(episode.at(3).hashes) + 1


def test_two_replies_orders_line_up_by_junction_whatever_their_sequence(watch):
    played_orders = [{"at": "B2", "verb": "hold"}, {"at": "A1", "verb": "auto"}]
    script = """async (lists) => {
        const { replyTable } = await import("viewer/review/reply_table.js");
        const { rows } = replyTable(...lists.map((orders) => ({ orders })), "expert").tBodies[0];
        return [...rows].map((row) => [...row.cells].map((cell) => cell.textContent.replace("\\u00a0", " ")));
    }"""
    rows = watch(played("signals").at(1)).evaluate(script, [played_orders, played_orders[1:]])
    assert rows == [["orders: B2", "verb hold", "–"], ["orders: A1", "verb auto", "verb auto"]]


def test_each_game_puts_a_reply_in_the_words_of_its_controls(watch):
    wave = {"at": "A2", "verb": "wave", "phase": "NSL", "delay": 3}
    terms = {"lockdown": 2, "testing": 0}
    deals = {"pledge": terms | {"weeks": 1}, "offers": [terms | {"to": "Riverbend", "amount": 40}]}
    examples = {
        "signals": (
            {"orders": [wave, {"at": "A1", "verb": "phase", "phase": "EWG"}, {"at": "B2", "verb": "auto"}]},
            "A1: east–west; A2: north–south left after 3 ticks; B1: no new order; B2: auto",
        ),
        "contagion": (
            terms | deals | {"borders": {"Saltmarch": 1}, "aid": [{"to": "Harborlea", "amount": 9}]},
            "Lockdown: 2; Testing: 0; Gate to Saltmarch: screened; Aid: 9 to Harborlea; "
            "Pledge: lockdown 2 for 1 week; Offer to Riverbend: 40 for lockdown 2",
        ),
        "ecos": ({"doctrine": {"flee_range": 0, "herd": 20}}, "Flee range: 0; Herd: 20"),
    }
    script = "async ([game, reply]) => (await import(`games/${game}/story.js`)).story.replyInWords(reply, 0)"
    for game, (reply, words) in examples.items():
        rows = watch(played(game).at(1)).evaluate(script, [game, reply])
        assert "; ".join(map(": ".join, rows.items())) == words


def test_a_seat_to_review_needs_the_review(tmp_path):
    with pytest.raises(spillover.InputError, match="need --review"):
        command("view", tmp_path / "game.replay", "--seat", 1, "--out", tmp_path / "page.html")
