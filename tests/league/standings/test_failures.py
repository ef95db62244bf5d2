"""Standings while some episodes have failed, and are still to be played."""

import pytest

from spillover import SpilloverError
from tests.support.model_server import RESET, ModelServer

REPLY = {"lockdown": 1, "testing": 2}
BOTS = 'players.careful = "sentinel"\nplayers.dice = "random"\n'


def model(server):
    return f'players.frail = {{ seat = "openai:m", base_url = "{server.url()}", price = 0, retries = 0 }}\n'


def fails_in_an_outbreak_at_home(request):
    view = request.view
    return RESET if view["pos"] < 3 and view["week"] == 0 and view["own"]["confirmed"] > 100 else REPLY


def run_to_failure(league):
    with pytest.raises(SpilloverError, match="failed every try"):
        league.run()


def test_a_player_who_fails_on_some_seeds_is_not_ranked_and_costs_the_others_none(league):
    league.short("seeds = 4\n" + BOTS)
    league.run()
    without = league.rows()
    with ModelServer(fails_in_an_outbreak_at_home) as server:
        league.short("seeds = 4\n" + BOTS + model(server))
        run_to_failure(league)
        *others, frail = league.rows().values()
        assert others == list(without.values())
        assert (frail["player"], frail["rank"]) == ("frail", None)
        assert 0 < frail["seeds"] == 4 - frail["failed_episodes"] < 4
        assert f"{frail['failed_episodes']} episode" in league.text().partition("frail")[2].split("\n")[1]

        found = league.json("compare", league.out, "frail", "dice")
        assert (found["difference"], found["separated"], found["failed"]) == (None, False, ["frail"])
        assert "No verdict: episodes of frail failed" in league.command("compare", league.out, "frail", "dice").output
        assert league.json("compare", league.out, "careful", "dice")["seeds"] == 4
        league.command("report", league.out)
        assert (league.out / "report.html").read_text().count("<a ") == 9
        exported = league.command("export", league.out, "--player", "frail", "--min-gain", "-inf").output
        assert f"Wrote {frail['seeds'] * 24} decisions" in exported

        server.script = lambda request: REPLY
        league.run()
    frail = league.rows()["frail"]
    assert (frail["seeds"], frail["failed_episodes"], frail["rank"] is None) == (4, 0, False)


@pytest.mark.parametrize("others", ["", BOTS])
def test_a_player_who_always_fails_is_listed_with_no_score_in_every_game_and_overall(league, others):
    games = 'games.a = { game = "contagion" }\ngames.b = { game = "contagion", variant = "sprint" }\n'
    with ModelServer(lambda request: RESET) as server:
        league.write("seeds = 2\n" + games + others + model(server))
        run_to_failure(league)
    standings = league.json("standings", league.out)
    for *rest, frail in standings["overall"], *standings["games"].values():
        assert [frail[key] for key in ("player", "rank", "mean", "seeds")] == ["frail", None, None, 0]
        assert all(row["rank"] and row["seeds"] == 2 for row in rest)
    league.command("report", league.out)
    league.command("export", league.out)
    for shown in league.text(), (league.out / "report.html").read_text().partition("<main")[2]:
        assert "24 episodes failed" in shown
        assert "nan" not in shown


def test_in_mixed_play_a_failure_counts_against_all_at_the_table(league):
    with ModelServer(fails_in_an_outbreak_at_home) as server:
        league.short('seeds = 4\nformat = "mixed"\n' + BOTS + model(server))
        run_to_failure(league)
    assert [row["rank"] for row in league.rows().values()] == [None] * 3


def test_a_failure_that_the_plan_no_longer_calls_for_is_forgotten(league):
    with ModelServer(lambda request: REPLY) as server:
        league.short("seeds = 1\n" + model(server))
        league.run()
        server.script = lambda request: RESET
        league.short("seeds = 2\nrepeats = 2\n" + model(server))
        run_to_failure(league)
        league.short("seeds = 1\n" + model(server))
        assert "failed" not in league.run()
    assert league.rows()["frail"]["rank"] == 1
