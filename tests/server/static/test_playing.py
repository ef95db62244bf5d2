"""The live pages in Chromium. Whole games are played by clicking, each with a reload in the middle."""

from dataclasses import replace

import pytest

import spillover
from spillover.games import find_game
from tests.server.clients import Contagion
from tests.server.people import CALM, NO_CLOCKS, PHONE, choose, click_on_board, commit, fits_its_width, reach
from tests.server.tables import AGES, GAMES, SHORT, causes, live_table


@pytest.mark.slow
def test_contagion_is_played_with_dials_gates_aid_and_talk(tmp_path, open_page):
    opening = spillover.Episode("contagion", seed=5).view(0)
    with live_table(tmp_path, "contagion", **NO_CLOCKS) as table:
        page = open_page(table.link(0), **CALM)
        reach(page, 1)
        choose(page, "Lockdown", "2")
        choose(page, "Testing", "3")
        for _ in range(2):
            click_on_board(page, "contagion", opening, {"kind": "gate", "position": opening["pos"], "slot": 1})
        commit(page, 1)
        reach(page, 2)
        choose(page, f"Gate to {opening['own']['gates'][2]['to']}", "Screened")
        page.get_by_role("button", name="Send aid").click()
        page.get_by_label("Aid 1 to").select_option("Riverbend")
        page.get_by_label("Aid 1 amount").fill("70")
        page.get_by_label("Say").fill("<img src=x onerror=alert(1)> 你好")
        page.reload()
        commit(page, 2)
        reach(page, 3)
        assert page.inner_text(".talk q") == "<img src=x onerror=alert(1)> 你好"
        page.get_by_role("button", name="Rules").click()
        assert "less 2 for each death" in page.inner_text("dialog[open]")
        page.keyboard.press("Escape")
        commit(page, 3)
        commit(page, 4)
        episode = table.episode()

    assert (causes(episode, 0), episode.players[0].kind) == ([""] * 4, "human")
    weeks = episode.view(0)["history"][1:]
    assert [(week["lockdown"], week["testing"], week["gates"]) for week in weeks] == [(2, 3, [0, 2, 0])] + [
        (2, 3, [0, 2, 1])
    ] * 3
    assert episode.at(2).view(0)["aidLastWeek"] == [{"from": opening["region"], "to": "Riverbend", "amount": 70}]
    assert f"{episode.scores[0]:,}" in page.inner_text(".outcome .you")
    with page.expect_download() as download:  # the server has gone by now
        page.get_by_text("Save the file").click()
    assert spillover.load(download.value.path()).hashes == episode.hashes
    page.get_by_role("button", name="Watch the replay").click()
    page.frame_locator("iframe").locator("html[data-verified='true']").wait_for()


@pytest.mark.slow
def test_signals_is_played_on_a_phone_by_picking_junctions(tmp_path, open_page):
    opening = spillover.Episode("signals").view(0)
    with live_table(tmp_path, "signals", **NO_CLOCKS) as table:
        page = open_page(table.link(0), **PHONE)
        reach(page, 1)
        click_on_board(page, "signals", opening, {"at": "B2"})
        choose(page, "Phase", "EWG")
        click_on_board(page, "signals", opening, {"at": "A2"})
        choose(page, "Order", "Wave")
        choose(page, "Phase", "NSL")
        page.get_by_label("Delay").fill("3")
        page.get_by_label("Radio").fill("Wave on A2")
        assert fits_its_width(page)
        commit(page, 1)
        commit(page, 2)
        reach(page, 3)
        page.reload()
        reach(page, 3)
        choose(page, "Order", "Hold")
        page.get_by_role("button", name="Same order for all four").click()
        commit(page, 3)
        commit(page, 4)
        episode = table.episode()
    orders = [[signal["order"] for signal in episode.at(turn).view(0)["your_signals"]] for turn in (2, 3)]
    assert orders == [["auto", "wave NSL +3", "auto", "phase EWG"], ["hold"] * 4]
    assert (causes(episode, 0), episode.decisions[0][0].say) == ([""] * 4, "Wave on A2")
    assert page.inner_text(".outcome h2") == f"Par missed by {260 - episode.results()['throughput']} cars"
    page.get_by_role("button", name="Watch the replay").wait_for()


@pytest.mark.slow
def test_ecos_is_played_on_a_phone_with_sliders(tmp_path, open_page):
    with live_table(tmp_path, "ecos", **NO_CLOCKS) as table:
        page = open_page(table.link(0), **PHONE)
        reach(page, 1)
        page.get_by_label("Hunt range").fill("222")
        page.get_by_label("Spread").click(position={"x": 1, "y": 15})
        assert fits_its_width(page)
        commit(page, 1)
        reach(page, 2)
        page.reload()
        for turn in (2, 3, 4):
            commit(page, turn)
        episode = table.episode()
    assert causes(episode, 0) == [""] * 4
    assert episode.view(0)["you"]["doctrine"] == {
        "birth_threshold": 400,
        "hunt_range": 222,
        "rest_energy": 200,
        "spread": 0,
    }


@pytest.mark.slow
def test_a_game_with_no_dialect_or_board_gets_a_form_from_its_schema(tmp_path, open_page):
    with live_table(tmp_path, replace(find_game("contagion"), package="spillover.server"), **NO_CLOCKS) as table:
        page = open_page(table.link(0), **PHONE)
        reach(page, 1)
        assert "Wintermoor" in page.inner_text(".in-words pre")
        commit(page, 1)
        reach(page, 2)
        choose(page, "Lockdown", "3")
        choose(page, "Borders: Saltmarch", "2")
        page.get_by_role("button", name="Add to Aid").click()
        page.get_by_label("Aid 1: Amount").fill("25")
        assert fits_its_width(page)
        for turn in (2, 3, 4):
            commit(page, turn)
        view = table.episode().at(2).view(0)
    assert (view["own"]["lockdown"], view["own"]["aidOut"], view["own"]["gates"][1]["gate"]) == (3, 25, 2)


@pytest.mark.slow
def test_in_fog_testing_shows_a_range_and_enter_after_talk_does_not_end_the_week(tmp_path, open_page):
    with live_table(tmp_path, "contagion", config=SHORT["contagion"] | {"variant": "fog"}, **NO_CLOCKS) as table:
        page = open_page(table.link(0), **CALM)
        reach(page, 1)
        assert "finds 6–24%" in page.inner_text(".fields")
        page.get_by_label("Say").fill("Hello")
        page.get_by_label("Say").press("Enter")
        choose(page, "Lockdown", "2")
        commit(page, 1)
        reach(page, 2)
        table.halt()
        episode = table.episode()
    assert (episode.decisions[0][0].say, episode.view(0)["own"]["lockdown"]) == ("Hello", 2)


@pytest.mark.slow
def test_the_end_of_ecos_names_the_species_that_died_out(tmp_path, open_page):
    with live_table(tmp_path, "ecos", [], fill="opportunist", config={"seed": 4}, linger=AGES) as table:
        text = open_page(f"{table.site}/client/global", **PHONE).inner_text(".outcome:visible")
    results = table.episode().results()
    assert f"The {results['ending'].removeprefix('collapse_')} died out in generation {results['generations']}" in text


def seconds_shown(page):
    minutes, seconds = map(int, page.inner_text(".timer").split(":"))
    return 60 * minutes + seconds


def test_the_page_counts_down_names_who_is_deciding_and_its_draft_from_the_lobby_counts(tmp_path, open_page, held):
    with live_table(tmp_path, "contagion", ["open", "open"]) as table:
        page = open_page(f"{table.site}/client/player?address={table.url(0).replace('&', '%26')}", **CALM)
        page.get_by_text("Waiting for 1 more player").wait_for()
        choose(page, "Lockdown", "4")
        held(lambda reply: reply["lockdown"] == 4)
        with Contagion(table.url(1)) as other:
            region = other.next_question()[1]["region"]
            page.locator(".roster [data-state='decided']").nth(3).wait_for()
            assert seconds_shown(page) > AGES / 2
            assert region in "".join(page.locator(".roster [data-state='deciding']").all_inner_texts())
            table.run_out_the_clock(1, undecided=2)
            reach(page, 2)
            table.skip(AGES - 4)
            other.answer(2, {"lockdown": 0, "testing": 0})
            page.wait_for_selector(".timer.urgent")
            table.skip()
            page.get_by_text("You missed 1 week because time ran out").wait_for()
            table.halt()
            episode = table.episode()
    assert (causes(episode, 0)[:2], episode.at(1).view(0)["own"]["lockdown"]) == (["", "timeout"], 4)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_spectators_catch_up_and_follow_and_each_link_shows_only_what_it_may(tmp_path, open_page, game):
    name, turns = find_game(game).fallback_bot, iter(range(1, 5))

    def talker(view):
        return spillover.bot(game, name)(view) | {"say": f"Line {next(turns)}"}

    with live_table(tmp_path, game, ["open", talker], **NO_CLOCKS) as table:
        player = open_page(table.link(0), **CALM)
        commit(player, 1)
        reach(player, 2)
        anyone = open_page(f"{table.site}/client/global", **CALM)
        host = open_page(f"{table.site}/client/global?token={table.tokens.spectator}", **CALM)
        first_tick = host.wait_for_selector("html[data-tick]").get_attribute("data-tick")
        commit(player, 2)
        reach(player, 3)
        anyone.wait_for_selector("html[data-turn='3'] .stage canvas")
        host.wait_for_selector(f"html[data-turn='3']:not([data-tick='{first_tick}'])")
        pages, talk = (host, anyone, player), ["Line 2", "Line 1"]
        public = [] if game == "ecos" else talk
        assert [page.locator(".talk q").all_inner_texts() for page in pages] == [talk, public, public]
        assert [name in page.inner_text(".roster") for page in pages] == [True, False, False]
        if secret := {"contagion": "Unreported", "ecos": "Kill"}.get(game):
            assert [secret in page.inner_text(".legend") for page in pages] == [True, False, False]
        table.halt()
        table.episode()
    anyone.get_by_role("button", name="Watch the replay").wait_for()
    assert name in anyone.inner_text(".outcome")
