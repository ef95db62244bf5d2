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


def test_turns_carry_the_review_when_asked(planted):
    planted.command("export", planted.out, "--turns", "--regret", "--player", "rash")
    rows = [json.loads(line) for line in (planted.out / "turns.jsonl").read_text().splitlines()]
    assert [(row["turn"], row["regret"] > 0) for row in rows if row["regret"]] == [(3, True)] * 3
    assert "regret" not in next(spillover.open_league(planted.out).turns())
    with pytest.raises(spillover.InputError, match="needs --turns"):
        planted.command("export", planted.out, "--regret")


def test_the_costliest_turns_are_the_shortest_run_that_holds_half():
    by_turn = np.array([10, 0, 20, 25, -5, 30, 0, 10])
    assert Losses(by_turn, Mean(90, None, None), 1, [], "expert", False).costliest_turns == range(3, 5)
