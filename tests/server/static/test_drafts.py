"""What a person sets, writes and hears in Chromium: nothing is sent unawares, and a reload loses none of it."""

import json
from dataclasses import replace

import pytest

from spillover.games import find_game
from spillover.server import spectators
from tests.server.people import CALM, NO_CLOCKS, choose, commit, reach
from tests.server.tables import GAMES, PATIENCE, causes, dial, live_table, next_frame

PLAIN = replace(find_game("contagion"), package="spillover.server")
"""A game with no dialect, controls or board."""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "turn_name", "figure"),
    [
        ("contagion", "Week", lambda view: f"{view['own']['score']:,}"),
        ("signals", "Turn", lambda view: f"\n2\t{view['network_status']['throughput']}\t"),
        ("ecos", "Generation", lambda view: f"{view['history'][-1]['score'][2]:.2f}"),
        (PLAIN, "Turn", PLAIN.briefing.describe),
    ],
    ids=[*GAMES, "plain"],
)
def test_notes_history_and_own_talk_last_and_a_double_click_plays_one_turn(
    tmp_path, open_page, monkeypatch, game, turn_name, figure
):
    monkeypatch.setattr(spectators, "LOG_TURNS_AT_ONCE", 1)
    with live_table(tmp_path, game, **NO_CLOCKS) as table:
        page = open_page(table.link(0), **CALM)
        reach(page, 1)
        assert game is PLAIN or f"{turn_name} 1".lower() in page.inner_text(".clock").lower()
        page.get_by_label("Private notes").fill("Trust nobody")
        page.fill(".fields [type=text]", "First")
        page.clock.set_fixed_time(0)
        page.clock.pause_at(1)
        page.click(".commit")
        page.wait_for_selector("html[data-turn='2'][data-phase='deciding']")
        page.clock.run_for(250)
        page.click(".commit", force=True)
        page.clock.resume()
        page.fill(".fields [type=text]", "Second")
        commit(page, 2)
        reach(page, 3)
        page.fill(".fields [type=text]", "Third")

        page.reload()
        page.locator(".talk q").nth(1).wait_for()
        said = page.locator(".talk li").all_inner_texts()
        assert (page.input_value("textarea"), page.input_value(".fields [type=text]")) == ("Trust nobody", "Third")
        page.get_by_role("button", name="History").click()
        history = page.inner_text("dialog[open]")
    episode = table.episode()
    assert said == [f"{turn_name} 2 You Second", f"{turn_name} 1 You First"]
    assert [(turn[0].say, turn[0].notes) for turn in episode.decisions] == [
        ("First", "Trust nobody"),
        ("Second", "Trust nobody"),
    ]
    assert figure(episode.at(2).view(0)) in history


def test_aid_is_totalled_and_refused_and_time_running_out_plays_only_what_is_valid(tmp_path, open_page, held):
    def giver(view):
        return {"lockdown": 0, "testing": 0, "aid": [{"to": "Wintermoor", "amount": 30}]}

    with live_table(tmp_path, "contagion", ["open", giver], config={"variant": "commons", "seed": 5}) as table:
        page = open_page(table.link(0), **CALM)
        commit(page, 1)
        reach(page, 2)
        for row in (1, 2, 3):
            page.get_by_role("button", name="Send aid").click()
            page.get_by_label(f"Aid {row} amount").fill("150")
        assert (page.inner_text(".total"), page.is_disabled(".commit")) == ("Total: 450 of 200", True)
        page.get_by_label("Say").fill("Half a li")
        choose(page, "Lockdown", "2")
        page.get_by_role("button", name="Make a pledge").click()
        held(lambda reply: reply["pledge"])
        table.run_out_the_clock(2, undecided=1)
        reach(page, 3)
        told = page.inner_text(".lapse")
        page.reload()
        reach(page, 3)
        assert (page.inner_text(".lapse"), page.get_by_label("Say").input_value()) == (told, "Half a li")
        page.locator(".talk").get_by_text("sent you 30 in aid").first.wait_for()
    episode = table.episode()
    assert told == (
        "Time ran out in week 2, so what you had set was played. "
        "Left out: Your aid comes to 450, but you can send only 200 this week. Your line was not sent."
    )
    view, decision = episode.at(2).view(0), episode.decisions[1][0]
    assert (decision.source, decision.say, decision.corrected) == ("player", "", False)
    assert (view["own"]["lockdown"], view["own"]["aidOut"], len(view["deals"]["pledges"])) == (2, 0, 1)


def test_a_form_made_from_a_schema_holds_back_a_bad_number_and_tells_of_a_cut(tmp_path, open_page, held):
    def open_ended(view):
        schema = PLAIN.briefing.reply_schema(view)
        schema["properties"]["testing"] = {"type": "integer", "minimum": 0}
        return schema

    with live_table(tmp_path, replace(PLAIN, briefing=replace(PLAIN.briefing, reply_schema=open_ended))) as table:
        page = open_page(table.link(0), **CALM)
        page.get_by_label("Testing").fill("-1")
        assert (page.inner_text(".objection"), page.is_disabled(".commit")) == ("Testing must be 0 or more.", True)
        page.get_by_label("Say").fill("Half a li")
        page.get_by_role("button", name="Add to Aid").click()
        page.get_by_label("Aid 1: Amount").fill("25")  # more than the ledger holds, which no schema can say
        held(lambda reply: reply["aid"] and reply["aid"][0]["amount"] == 25)
        table.run_out_the_clock(1, undecided=1)
        reach(page, 2)
        assert page.inner_text(".lapse") == (
            "Time ran out in turn 1, so what you had set was played. Left out: Testing must be 0 or more. "
            "Your line was not sent. The rules cut or dropped a part of your last move."
        )
    decision = table.episode().decisions[0][0]
    assert (decision.source, decision.say) == ("player", "")


def test_a_draft_is_played_only_in_its_own_turn_if_valid_and_not_for_a_program(tmp_path):
    def draft(turn, lockdown):
        page.send(
            json.dumps({"type": "draft", "turn": turn, "reply": {"lockdown": lockdown, "testing": 0}, "form": ""})
        )

    with live_table(tmp_path, "contagion") as table, dial(table.url(0)) as page:
        page.send('{"type": "page"}')
        for turn, drafted in enumerate([(1, 9), (1, 1), (3, 1)], 1):
            draft(*drafted)
            table.run_out_the_clock(turn, undecided=1)
            next_frame(page, "table", turn=turn + 1)
        draft(4, 1)
        assert page.ping().wait(PATIENCE)
        with dial(table.url(0)) as program:
            program.send("{}")
            table.run_out_the_clock(4, undecided=1)
            assert causes(table.episode(), 0) == ["timeout", "timeout", "", "timeout"]
