import itertools
import re
import threading

import pytest

from spillover import InputError, SpilloverError
from spillover.cli import output
from spillover.cli.commands.league import playing
from spillover.league.run.progress import Progress
from tests.support.model_server import RESET, SILENCE, ModelServer, Raw, Says
from tests.support.paths import ROOT

EXAMPLES = ROOT / "examples/leagues"
REPLY = '{"lockdown": 1, "testing": 1}'


def player(server, name, *lines):
    return "\n".join([f"[players.{name}]", f'seat = "openai:{name}"', f'base_url = "{server.url()}"', *lines, ""])


def test_a_model_that_answers_in_prose_is_listed_but_not_ranked(league):
    def script(request):
        is_right = request.body["model"] == "terse" or (request.body["model"] == "slow" and request.is_retry)
        return REPLY if is_right else "I would lock down."

    with ModelServer(script) as server:
        league.short(
            'seeds = 2\nformat = "selfplay"\n' + "".join(player(server, name) for name in ("prose", "terse", "slow"))
        )
        said = league.run()
    rows = league.rows()
    assert list(rows)[-1] == "prose"
    keys = "rank", "retried_share", "fallback_share", "cost"
    assert [[rows[name][key] for key in keys] for name in ("prose", "slow")] == [[None, 1, 1, None], [1, 1, 0, None]]
    assert "prose is not ranked: the fallback bot made 100.0%" in said
    assert "100.0% fallback" in said
    assert "No verdict" in league.command("compare", league.out, "prose", "terse").output


def test_a_model_that_never_gives_an_order_is_exposed_in_signals(league):
    with ModelServer(lambda request: {"orders": []}) as server:
        league.write('game = "signals"\nseeds = 1\nreferences = false\n' + player(server, "mute"))
        assert "mute gave no order in 100.0% of its decisions" in league.run()
    assert league.rows()["mute"]["idle_share"] == 1
    assert "100.0% no order" in league.text()


def test_a_cap_leaves_cheap_and_dear_players_on_the_same_seeds_and_holds_across_resumes(league):
    with ModelServer(lambda request: Says(REPLY, tokens=(2000, 500))) as server:
        players = player(server, "cheap", "price = [1, 4]") + player(
            server, "dear", "price = [10, 40]", "max_tokens = 500"
        )
        league.short('seeds = 9\nformat = "selfplay"\nmax_cost = 3.5\n' + players)  # a seed costs $1.056
        assert "432 model calls" in league.run("--dry-run")
        assert not server.received
        assert not league.out.exists()
        assert "Stopped at the limit of cost: $3.17 is spent" in league.run()
        assert {name: (row["seeds"], round(row["cost"], 3)) for name, row in league.rows().items()} == {
            "cheap": (3, 0.288),
            "dear": (3, 2.88),
        }
        league.run()
        assert len(server.received) == 3 * 48
        assert "buys 5 of 9 seeds" in league.run("--max-cost", 5.5)
        assert [row["seeds"] for row in league.rows().values()] == [5, 5]


def test_the_cap_holds_when_answers_are_far_dearer_than_guessed_and_none_is_paid_twice(league):
    with ModelServer(lambda request: Says(REPLY, tokens=(2000, 10_000))) as server:
        league.short('seeds = 2\nformat = "selfplay"\nmax_cost = 1\n' + player(server, "wordy", "price = [0, 10]"))
        assert "nothing to rank" in league.run()
        assert 6 <= len(server.received) <= 10  # at $0.10 each
        league.run("--max-cost", 100)
    assert len(server.received) == league.rows()["wordy"]["decisions"] == 48


def test_a_cap_cannot_be_kept_without_usage(league):
    with ModelServer(lambda request: Says(REPLY, tokens=None)) as server:
        league.short("seeds = 5\nmax_cost = 9\n" + player(server, "vague", "price = [1, 1]"))
        with pytest.raises(InputError, match="'vague' reports no usage"):
            league.run()
    assert {request.view["week"] for request in server.received} == {0}


def test_a_silent_model_fails_its_episode_and_the_next_run_pays_only_for_the_rest(league):
    with ModelServer(lambda request: RESET if request.view["week"] == 2 else REPLY) as server:
        league.short("seeds = 1\n" + player(server, "flaky", "retries = 0", "price = 0"))
        with pytest.raises(SpilloverError, match="6 episodes failed every try"):
            league.run()
        with ModelServer(lambda request: SILENCE) as silent:  # so that no answer has to beat the short wait
            league.short("seeds = 1\n" + player(silent, "flaky", "retries = 0", "price = 0"))
            with pytest.raises(SpilloverError, match="6 episodes failed every try"):
                league.run("--wait", 0.1)
        league.short("seeds = 1\n" + player(server, "flaky", "retries = 0", "price = 0"))
        assert league.rows()["flaky"]["mean"] is None
        assert "6 episodes failed. Not ranked until a run finishes them: flaky." in league.text()
        server.script = lambda request: REPLY
        server.received.clear()
        assert "failed" not in league.run()
    assert sorted(request.view["week"] for request in server.received) == [2] * 6 + [3] * 6
    assert league.rows()["flaky"]["fallback_share"] == 0


def test_a_player_that_never_played_can_be_put_right_but_a_prompt_that_did_cannot_change(league):
    with ModelServer(lambda request: REPLY if request.body["model"] == "m" else Raw(404, {"error": "no"})) as server:
        plan = 'format = "selfplay"\nconcurrency = 1\n' + player(server, "m", 'prompt = "Care."')
        league.short("seeds = 500\n" + plan.replace("openai:m", "openai:mm"))
        with pytest.raises(SpilloverError, match="'mm' is unknown"):
            league.run()
        assert len(server.received) < 100
        league.short("seeds = 1\n" + plan)
        league.run()
        league.short("seeds = 1\n" + plan.replace("Care", "Dare"))
        with pytest.raises(InputError, match=r"its prompt was 'Care\.' and is now 'Dare\.'"):
            league.run()


def test_long_prompts_are_told_apart_where_they_differ_and_not_by_a_last_newline(league):
    opening = "Weigh the lives of your citizens against their output. " * 5
    with ModelServer(lambda request: REPLY) as server:
        players = player(server, "a", 'prompt_file = "a.txt"') + player(server, "b", f'prompt = "{opening}Lock early."')
        league.short('seeds = 1\nformat = "selfplay"\n' + players)
        league.write(opening + "Test early.", "a.txt")
        said = league.run()
        assert all(f"their output. {ending}" in said for ending in ("Test early.", "Lock early."))
        league.write(opening + "Test early.\n\n", "a.txt")
        assert "of which 0 are left" in league.run()
        league.write(opening + "Test late.", "a.txt")
        with pytest.raises(InputError, match=r"was '….*Test early\.' and is now '….*Test late\.'"):
            league.run()


def test_retries_are_counted_and_each_players_warning_is_told_once(league, monkeypatch):
    calls, progress = itertools.count(), Progress(tell=output.warn)
    monkeypatch.setattr(playing, "Progress", lambda tell, show: progress)

    def script(request):
        if next(calls) < 3:
            return Raw(429, {"error": "slow down"}, {"Retry-After": "0"})
        return Says(REPLY, tokens=(10, 10))

    with ModelServer(script) as server:
        league.short("seeds = 2\n" + player(server, "m1") + player(server, "m2"))
        said = league.run()
    assert progress.retried_requests == 3
    assert [said.count(f"{name}: Warning: the server counted only 10 ") for name in ("m1", "m2")] == [1, 1]


def test_a_dry_run_says_how_far_a_larger_budget_would_stretch(league):
    def dry_run(seeds):
        league.short(f'seeds = {seeds}\nmax_cost = 9\nplayers.m = {{ seat = "openai:m", price = [1, 4] }}')
        return league.run("--dry-run")

    bought = re.search(r"buys (\d+) of 999 seeds\.", dry_run(999))[1]
    assert f"buys 2 of 2 seeds, and would stretch to {bought}." in dry_run(2)


def test_episodes_run_together_up_to_the_limit_for_a_server_and_ride_out_rate_limits(league):
    calls, together, room = itertools.count(), threading.Barrier(6), threading.Semaphore(8)

    def script(request):
        if not room.acquire(blocking=False):
            return Raw(400, {"error": "too many at once"})
        if (call := next(calls)) < 6:
            together.wait(30)
        room.release()
        return Raw(429, {"error": "slow down"}, {"Retry-After": "0"}) if call % 20 == 19 else REPLY

    with ModelServer(script) as server:
        league.short("seeds = 3\nconcurrency = 8\n" + player(server, "m"))
        assert "failed" not in league.run()
    assert (league.rows()["m"]["decisions"], together.broken) == (72, False)


@pytest.fixture
def provider(monkeypatch):
    with ModelServer(lambda request: Says(REPLY, tokens=(3000, 300))) as server:
        for name, value in server.variables().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.mark.slow
def test_the_example_of_four_models_on_three_games_keeps_to_one_budget(league, provider):
    plan = (EXAMPLES / "models.toml").read_text().replace("http://127.0.0.1:8000/v1", provider.url())
    league.write(plan.replace("[games.ecos]", "[games.ecos]\nconfig.generations = 3"))  # its references are slow
    said = league.run("--max-cost", 11)
    standings = league.json("standings", league.out)
    rows = [row for game in standings["games"].values() for row in game]
    assert "Stopped at the limit of cost" in said
    assert len(rows) == 12
    assert len({row["seeds"] for row in rows}) == 1
    assert 5 < sum(row["cost"] for row in rows) <= 11
    assert {row["cost"] for row in rows if row["player"] == "local"} == {0}
    assert len(standings["overall"]) == 4


def test_the_standard_suite_prints_its_cost_first(league, provider):
    said = league.command("suite", "openai:m", "-o", "price=1,4", "--out", league.out, "--dry-run").output
    calls = {words[1]: words[3] for words in map(str.split, said.splitlines()) if words[:1] == ["openai:m"]}
    assert calls == {"contagion": "1,200", "ecos": "300", "signals": "1,280"}
    assert "Estimated cost: $" in said
    assert not provider.received
