"""`run_league` and `open_league`, in a script and in a notebook."""

import asyncio
import os
import signal
import subprocess
import sys
import textwrap
import threading

import pytest

from spillover import InputError, SeatError, open_league, run_league
from tests.support.command import environment
from tests.support.model_server import SILENCE, ModelServer, Raw, Says

REPLY = '{"lockdown": 1, "testing": 1}'
SHORT = {"game": "contagion", "seeds": 3, "references": False, "config": {"weeks": 4}}
BOTS = SHORT | {"players": {"a": "laggard", "b": "random"}}


def in_a_notebook(call):
    """A kernel runs each cell inside its loop, and leaves Ctrl-C to raise KeyboardInterrupt."""

    async def cell():
        return call()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(cell())
    finally:
        loop.close()


def test_python_gets_what_the_commands_print(league, caplog, capsys):
    finished = []
    results = run_league(BOTS, league.out, workers=1, progress=finished.append)
    assert (sum(finished), results.episodes_left) == (3 * 13, 0)
    assert results.standings() == open_league(str(league.out)).standings() == league.json("standings", league.out)
    assert caplog.messages == results.notes() * 2
    assert "Intervals are rough" in caplog.text
    assert results.compare("a", "b") == league.json("compare", league.out, "a", "b")
    assert capsys.readouterr().out == ""

    league.short('seeds = 4\nplayers = { a = "laggard", b = "random" }')
    assert run_league(league.plan, league.out, dry_run=True).episodes_left == 13
    run_league(str(league.plan), league.out)
    assert [row["seeds"] for row in results.standings()] == [4, 4]


def test_conditions_are_compared_for_a_player(league):
    games = {name: {"game": "contagion", "config": {"weeks": weeks}} for name, weeks in (("long", 5), ("short", 4))}
    results = run_league({"games": games, "seeds": 3, "references": False, "players": BOTS["players"]}, league.out)
    means = [
        next(row["mean"] for row in rows if row["player"] == "a") for rows in results.standings()["games"].values()
    ]
    assert results.compare("long", "short", player="a")["difference"] == pytest.approx(means[0] - means[1])
    assert [found["game"] for found in results.compare("a", "b")] == ["long", "short"]


@pytest.mark.parametrize(
    ("plan", "options", "cause"),
    [
        (BOTS, {"wait": 0}, "wait must be above 0"),
        (BOTS, {"concurrency": 0}, "concurrency"),
        (BOTS, {"max_cost": "5"}, "max_cost"),
        (BOTS, {"workers": 0}, "number of workers must be"),
        (BOTS, {"progress": True}, "is a function"),
        (SHORT | {"players": [len]}, {}, "give each player"),
        (SHORT | {"players": {"\udcff": "laggard"}}, {}, "A name has from 1"),
        (None, {}, "A plan is a dict"),
        ("missing.toml", {}, "Cannot read missing.toml"),
    ],
)
def test_a_bad_call_names_its_cause_and_leaves_no_league(tmp_path, plan, options, cause):
    with pytest.raises(InputError, match=cause):
        run_league(plan, tmp_path, **options)
    with pytest.raises(InputError, match="no league in"):
        open_league(tmp_path)


def test_a_name_that_starts_with_a_tilde_need_not_be_a_home(league, monkeypatch):
    monkeypatch.chdir(league.folder)
    league.write("", "~weights")
    league.short('seeds = 1\nplayers.a = { seat = "laggard", files = ["~weights"] }')
    league.plan.rename("~plan.toml")
    assert run_league("~plan.toml", "~results", workers=1).folder == league.folder / "~results"


def test_a_failed_episode_raises_and_the_rest_can_be_read(league):
    with ModelServer(lambda request: Raw(404, {"error": "no such model"})) as server:
        plan = SHORT | {"format": "selfplay", "seeds": 2, "players": {"a": "laggard", "gone": server.model()}}
        with pytest.raises(SeatError, match="2 episodes failed every try"):
            run_league(plan, league.out)
    results = open_league(league.out)
    assert [(row["player"], row["rank"]) for row in results.standings()] == [("a", 1), ("gone", None)]
    assert results.episodes_left == 2


def test_a_limit_of_cost_ends_the_run_with_a_warning(league, caplog):
    with ModelServer(lambda request: Says(REPLY, tokens=(3000, 100))) as server:
        plan = SHORT | {"format": "selfplay", "seeds": 50, "players": {"m": server.model(price=(1, 1))}}
        results = run_league(plan, league.out, max_cost=0.3)
    assert "Raise max_cost" in caplog.text
    assert 0 < results.standings()[0]["cost"] <= 0.3
    assert 0 < len(list(results.episodes(player="m"))) < 50
    assert f"still lacks {results.episodes_left} episodes" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_in_a_notebook_stops_the_run_and_the_same_call_resumes_it(league):
    once, resumed = threading.Lock(), threading.Event()

    def script(request):
        if request.view["week"] < 2 or resumed.is_set():
            return REPLY
        if once.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return SILENCE

    def mine(view):
        return {"lockdown": 2, "testing": 2}

    with ModelServer(script) as server:
        plan = SHORT | {"format": "selfplay", "seeds": 1, "players": {"m": server.model(), "mine": mine}}
        with pytest.raises(KeyboardInterrupt):
            in_a_notebook(lambda: run_league(plan, league.out, workers=1))
        resumed.set()
        results = in_a_notebook(lambda: run_league(plan, league.out, workers=1))
    assert sum(request.view["week"] == 1 for request in server.received) == 6
    assert in_a_notebook(lambda: [row["reply"]["lockdown"] for row in results.turns()]) == [1] * 24 + [2] * 24


def test_an_error_in_the_progress_function_ends_the_run_and_frees_the_folder(league):
    with pytest.raises(ZeroDivisionError):
        run_league(BOTS, league.out, progress=lambda episodes: episodes / 0)
    assert run_league(BOTS, league.out).episodes_left == 0


def test_a_script_with_no_main_guard_seats_its_own_functions(tmp_path):
    script = f"""
        import spillover
        print("started")
        def mine(view):
            return {{"lockdown": 1, "testing": 2, "say": "hello"}}
        class Counter:
            turns = 0
            def __call__(self, view):
                self.turns += 1
                return {{"lockdown": 0, "testing": 0, "say": str(self.turns)}}
        plan = {SHORT} | {{"seeds": 1, "format": "selfplay", "players": {{"mine": mine, "counter": Counter}}}}
        results = spillover.run_league(plan, "out", workers=1)
        print(*(row["say"] for row in results.turns() if row["seat"] == 0))
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("started\n1 2 3 4 hello hello hello hello\n", "")
    assert open_league(tmp_path / "out").episodes_left == 0
