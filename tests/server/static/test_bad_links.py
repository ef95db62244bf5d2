"""A person whose link is slow, falls silent or breaks loses as little as can be, and is told what happened."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from spillover.server import connection
from spillover.server.remote_seat import PERSON_GRACE
from tests.server.clients import Contagion
from tests.server.people import CALM, NO_CLOCKS, choose, commit, reach
from tests.server.static.proxy import proxy
from tests.server.tables import AGES, causes, dial, live_table, next_frame

STAY_OPEN = {"lockdown": 0, "testing": 0}


def says(page, text):
    page.locator(".action", has_text=text).wait_for()


def forgive_the_link(page):
    """Chromium logs each socket and request that fails."""
    page.close()
    page.problems[:] = [text for text in page.problems if "WebSocket" not in text and "Failed to load" not in text]


def test_drafts_count_over_a_link_that_lags_and_drops_and_missed_weeks_are_explained(tmp_path, open_page, held):
    with (
        live_table(tmp_path, "contagion", ["open", "open"], config={"weeks": 8, "seed": 5}) as table,
        proxy(table.port, delay=0.6) as link,
        Contagion(table.url(1)) as other,
    ):
        page = open_page(link.to(table.link(0)), **CALM)
        choose(page, "Lockdown", "3")
        held(lambda reply: reply["lockdown"] == 3)
        other.answer(other.next_question()[0], STAY_OPEN)
        table.run_out_the_clock(1, undecided=1)
        says(page, "Time ran out in week 1, so what you had set was played.")

        choose(page, "Testing", "2")
        held(lambda reply: reply["testing"] == 2)
        link.drop()
        says(page, "The server is not answering")
        assert page.is_disabled(".commit")
        table.skip(PERSON_GRACE)
        for _ in range(4):
            other.answer(other.next_question()[0], STAY_OPEN)
        assert other.next_question()[0] == 6

        link.delay, link.is_down = 0, False
        says(page, "This week is locked")
        assert page.inner_text(".lapse") == (
            "You were not connected in week 2, so what you had set was played. "
            "You missed 3 weeks because you were not connected, so a bot played for you. "
            "This week is locked: you were not connected, so a bot has moved. You play again from the next."
        )
        other.answer(6, STAY_OPEN)
        commit(page, 7)
        page.locator(".lapse").wait_for(state="hidden")
        forgive_the_link(page)
        table.halt()
        episode = table.episode()
    assert causes(episode, 0) == ["", ""] + ["disconnected"] * 4
    assert [(week["lockdown"], week["testing"]) for week in episode.view(0)["history"][1:3]] == [(3, 0), (3, 2)]


def test_a_page_says_when_its_server_is_silent_and_when_it_has_restarted(tmp_path, open_page):
    with (
        live_table(tmp_path, "contagion", **NO_CLOCKS) as first,
        live_table(tmp_path / "again", "ecos", **NO_CLOCKS) as second,
        proxy(first.port) as link,
    ):
        spectator = open_page(link.to(f"{first.site}/client/global"), **CALM)
        page = open_page(link.to(first.link(0)), **CALM)
        reach(page, 1)
        link.is_silent = True
        page.clock.fast_forward(7000)
        says(page, "The server is not answering. Trying again")
        assert "our move" not in page.inner_text("main")

        link.drop()
        page.clock.fast_forward(20_000)
        says(page, "the game may be over")

        link.target, link.is_silent, link.is_down = second.port, False, False
        page.clock.fast_forward(5000)
        says(page, "This link no longer works")
        spectator.get_by_role("heading", name="Ecos").wait_for()
        for each in (page, spectator):
            forgive_the_link(each)


def test_only_pages_get_a_pulse_and_one_that_answers_none_is_let_go(tmp_path, open_page, monkeypatch):
    monkeypatch.setattr(connection, "PULSE_SECONDS", AGES / 100)
    with (
        live_table(tmp_path, "contagion", ["open"] * 3, **NO_CLOCKS) as table,
        Contagion(table.url(1)) as program,
        dial(table.url(2)) as mute,
    ):
        mute.send('{"type": "page"}')
        page = open_page(table.link(0), **CALM)
        with page.expect_websocket() as opened:
            page.reload()
        reach(page, 1)
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            while True:
                with opened.value.expect_event("framesent", lambda frame: json.loads(frame) == {"type": "pulse"}):
                    table.skip(AGES / 100)
                next_frame(mute, "pulse")
        page.locator(".roster [data-state='away']").wait_for()
        assert (opened.value.is_closed(), page.locator(".roster [data-state='away']").count()) == (False, 1)
        table.halt()
        frames = program.play(lambda turn, view: None)
    assert {frame["type"] for frame in frames} == {"welcome", "state", "turn", "final"}


def test_a_busy_table_leaves_room_for_a_pulse(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "PULSE_SECONDS", 0.2)
    config = {"turnTicks": 2, "maxTicks": 800, "demandEndTick": 800, "seed": 5}
    with (
        live_table(tmp_path, "signals", [], config=config, pause_after_turn=0.02) as table,
        dial(table.spectator_url()) as page,
    ):
        page.send('{"type": "page"}')
        next_frame(page, "pulse")
        assert next_frame(page, "table")["turn"] < 200


def test_a_page_that_is_reloaded_before_its_first_word_has_a_persons_grace(tmp_path, open_page):
    cut_short = """url => new Promise((done) => {
      const socket = new WebSocket(url);
      socket.onmessage = ({ data }) => JSON.parse(data).type === "turn" && done(socket.close());
    })"""
    with live_table(tmp_path, "contagion") as table:
        page = open_page(f"{table.site}/client/global", **CALM)  # as with `?address=`, its address has no token
        page.evaluate(cut_short, table.url(0))
        with dial(table.spectator_url()) as spectator:
            while all(seat["connected"] for seat in next_frame(spectator, "table")["seats"]):
                pass
        table.skip(PERSON_GRACE / 3)
        page.goto(table.link(0))
        commit(page, 1)
        reach(page, 2)
    assert causes(table.episode(), 0) == [""]
