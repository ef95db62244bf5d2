"""Runs and workers that are killed. Each of these starts real processes."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from spillover import InputError
from tests.support.command import SPILLOVER, environment
from tests.support.model_server import ModelServer, Says

LOGGED_BOT = """
    import os, time
    from settings import LOG
    WEEKS = []
    def decide(view):
        WEEKS.append(view["week"])
        if WEEKS == [0, 1, 2, 3]:  # only if it remembers no other episode
            with open(LOG, "a") as log:
                print(os.getpid(), __file__, file=log)
        time.sleep(0.01)
        return {"lockdown": 2 if view["week"] > 1 else 0, "testing": 1}
"""


def start(league, *flags):
    command = [*SPILLOVER, "league", "run", league.plan, "--out", league.out, "--workers", "1", *flags]
    return subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)


def logged_bot(league):
    """Returns a function that gives the process and the file in which each episode so far reached its last week."""
    log = league.folder / "log"
    log.touch()
    league.write(LOGGED_BOT, "bots/logged.py")
    league.write(f"LOG = {json.dumps(str(log))}", "bots/settings.py")
    return lambda: [line.split(maxsplit=1) for line in log.read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def unbroken(league):
    league.command("run", league.plan, "--out", league.folder / "unbroken", "--workers", 1)
    return league.json("standings", league.folder / "unbroken")


def stored_episodes(league):
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database:
        return database.execute("SELECT count(*) FROM episodes").fetchone()[0]


@pytest.mark.parametrize("kills", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_a_run_killed_at_random_moments_resumes_to_the_same_standings(league, kills):
    psutil = pytest.importorskip("psutil")
    chance, finished, seeds = random.Random(kills), logged_bot(league), 3 * kills
    with ModelServer(
        lambda request: Says(json.dumps({"lockdown": request.view["week"], "testing": 1}), delay=0.02)
    ) as server:
        league.short(f"""
            seeds = {seeds}
            concurrency = 3
            players.dice = "random"
            players.code = "bots/logged.py:decide"
            players.model = {{ seat = "openai:m", base_url = "{server.url()}", price = [1, 1] }}
        """)
        for kill in range(kills):
            # In turn: once the code's process is at work, and while only the model is being asked.
            progress = (lambda: len(server.received) // 4) if kill % 2 else (lambda: len(finished()))
            goal = progress() + chance.randint(1, 5)
            with start(league) as run:
                wait_until(lambda: progress() >= goal or run.poll() is not None)  # noqa: B023
                time.sleep(chance.random() / 20)
                children = psutil.Process(run.pid).children(recursive=True)
                run.kill()
            assert run.returncode == -signal.SIGKILL
            wait_until(lambda: not any(map(is_working, children)))  # noqa: B023
        league.run()
        assert 24 * seeds <= len(server.received) <= 24 * seeds + 3 * kills
        assert 6 * seeds <= len(finished()) <= 6 * seeds + kills
        assert stored_episodes(league) == 19 * seeds
        assert league.json("standings", league.out) == unbroken(league)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, code that holds the GIL outlives a killed run")
def test_nothing_outlives_a_killed_run_not_even_code_that_holds_the_gil_or_what_it_started(league):
    psutil = pytest.importorskip("psutil")
    league.write(
        """
        import pathlib, re, subprocess
        def decide(view):
            subprocess.Popen(["sleep", "600"])
            pathlib.Path(__file__).with_name("stuck").touch()
            re.match("(a+)+b", "a" * 99)
        """,
        "stuck.py",
    )
    league.short('seeds = 1\nplayers.stuck = "stuck.py:decide"')
    with start(league) as run:
        wait_until((league.folder / "stuck").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    assert len(family) == 4  # the worker, the fork server, the seat's fork, and its own child
    wait_until(lambda: not any(map(is_working, family)))


def is_working(process):
    import psutil

    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_run_of_bots_killed_as_it_writes_loses_and_doubles_nothing(league):
    chance = random.Random(0)
    league.short('seeds = 1\nplayers = { dice = "random", careless = "laggard" }')
    league.run()
    league.short('seeds = 30000\nplayers = { dice = "random", careless = "laggard" }')
    for _ in range(6):
        goal = stored_episodes(league) + chance.randint(1, 10_000)
        with start(league) as run:
            wait_until(lambda: stored_episodes(league) >= goal)  # noqa: B023
            time.sleep(chance.random() / 5)
            run.kill()
        assert run.returncode == -signal.SIGKILL
    league.run()
    assert stored_episodes(league) == 13 * 30_000
    assert league.json("standings", league.out) == unbroken(league)


def test_a_dask_cluster_gives_the_same_standings_though_a_worker_is_killed(league):
    distributed = pytest.importorskip("distributed")
    finished = logged_bot(league)
    league.short('seeds = 8\nplayers = { dice = "random", code = "bots/logged.py:decide" }')
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, local_directory=league.folder, **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
        start(league, "--scheduler", cluster.scheduler_address) as run,
    ):
        workers = client.run(lambda dask_worker: (dask_worker.local_directory, os.getpid())).values()
        wait_until(lambda: len(finished()) >= 3 or run.poll() is not None)
        file = finished()[-1][1]
        (victim,) = (pid for folder, pid in workers if file.startswith(folder))  # it was sent the files
        os.kill(victim, signal.SIGKILL)
        assert run.wait(300) == 0
    assert 48 <= len(finished()) <= 52
    assert league.json("standings", league.out) == unbroken(league)


@pytest.mark.parametrize("address", ["tpc://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_refused_before_a_client_is_made(league, address, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("distributed"), "Client", None)
    league.short('seeds = 1\nplayers.dice = "random"')
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
        league.run("--scheduler", address)
