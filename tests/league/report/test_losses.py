"""Reviews in a league: in the report, and in the turns."""

import json
import re

import numpy as np
import pytest

import spillover
from spillover.league.report.losses import Losses
from spillover.util.intervals import Mean
from tests.support.model_server import ModelServer

BLUNDER = {"lockdown": 4, "testing": 0}


@pytest.fixture
def planted(league):
    """An expert that locks down for nothing in its third turn, beside the expert itself."""
    expert = spillover.bot("contagion", "expert")
    with ModelServer(lambda request: BLUNDER if request.view["week"] == 2 else expert(request.view)) as server:
        model = f'seat = "openai:m", base_url = "{server.url()}"'
        league.short(f'seeds = 3\nplaces = "one"\nplayers.rash = {{ {model} }}\nplayers.calm = "expert"')
        league.run()
    return league


def report_of(league, *flags):
    league.command("report", league.out, *flags)
    return (league.out / "report.html").read_text(encoding="utf-8")


def test_the_report_finds_a_planted_blunder_and_links_to_it(planted):
    page = report_of(planted)
    links = re.findall(r'href="([^"#]+)#turn=(\d+)&amp;seat=(\d)"', page)
    seats = {str(row["players"].index("rash")) for row in spillover.open_league(planted.out).episodes(player="rash")}
    assert ([turn for _, turn, _ in links], {seat for *_, seat in links}) == (["3"] * 3, seats)
    assert all((planted.out / file).is_file() for file, *_ in links)
    assert "half of it in turn 3" in page
    assert page.count('class="losses"') == 1

    assert "From 2 episodes" in report_of(planted, "--reviews", 2)
    assert "points are lost" not in report_of(planted, "--reviews", 0)
    assert not list(planted.out.glob("report-episodes/*review*"))


def reviewed(league, plan, script):
    """The text of the card of losses, and the turns of the one model with their full reviews."""
    with ModelServer(script) as server:
        model = f'seat = "openai:m", base_url = "{server.url()}"'
        league.write(f"{plan}\nreferences = false\nseeds = 1\nplayers.m = {{ {model} }}")
        league.run()
    text = re.sub("<[^>]*>", " ", report_of(league).partition("points are lost")[2])
    return text, [*spillover.open_league(league.out).turns(regret=True)]


def test_in_self_play_the_loss_is_that_of_all_the_players_seats_and_a_link_gives_one_seats(league):
    def turns_left_in_turn_3(request):
        orders = spillover.bot("signals", "expert")(request.view)["orders"]
        all_left = [{"at": order["at"], "verb": "phase", "phase": "NSL"} for order in orders]
        return {"orders": all_left if request.view["turn"] == 3 else orders}

    config = "{ maxTicks = 40, demandPeakStart = 0, demandPeakEnd = 40, demandEndTick = 40 }"
    text, turns = reviewed(league, f'game = "signals"\nconfig = {config}', turns_left_in_turn_3)
    millions = [turn["regret"] / 1e6 for turn in turns]
    assert "From 4 seats in 1 episode " in text
    assert float(re.search(r"Loses ([\d.]+)M an episode", text)[1]) == pytest.approx(sum(millions), rel=0.2)
    assert float(re.search(r"Turn 3 loses ([\d.]+)M", text)[1]) == pytest.approx(max(millions), rel=0.2)


def test_in_a_game_with_roles_it_says_in_which_the_points_are_lost(league):
    def starves_as_grazers(request):
        doctrine = spillover.bot("ecos", "expert")(request.view)["doctrine"]
        is_the_moment = (request.view["role"], request.view["generation"]) == ("grazers", 2)
        return {"doctrine": doctrine | ({"bite": 2} if is_the_moment else {})}

    text, turns = reviewed(league, 'game = "ecos"\nconfig.generations = 3', starves_as_grazers)
    lost = re.search(r"grass 0 · grazers ([\d.]+) · predators 0 ", text)[1]
    assert float(lost) == pytest.approx(sum(turn["regret"] for turn in turns), rel=0.2)
    assert "most in turn 2" in text


def test_turns_carry_the_review_when_asked(planted):
    planted.command("export", planted.out, "--turns", "--regret", "--player", "rash")
    rows = [json.loads(line) for line in (planted.out / "turns.jsonl").read_text().splitlines()]
    assert [(row["turn"], row["regret"] > 0) for row in rows if row["regret"]] == [(3, True)] * 3
    assert "regret" not in next(spillover.open_league(planted.out).turns())
    with pytest.raises(spillover.InputError, match="needs --turns"):
        planted.command("export", planted.out, "--regret")


def test_the_costliest_turns_are_the_shortest_run_that_holds_half():
    by_turn = np.array([10, 0, 20, 25, -5, 30, 0, 10])
    assert Losses(by_turn, Mean(90, None, None), {}, [], [], "expert", False).costliest_turns == range(3, 5)
