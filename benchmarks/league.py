"""Leagues from the command line: many bot episodes, a file in a seat, and slow model episodes at once."""

import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.released import ROOT, unpacked_release
from tests.support.command import SPILLOVER, environment
from tests.support.model_server import ModelServer, Says

BOTS = 'game = "contagion"\nseeds = {seeds}\nplayers = {{ a = "expert", b = "laggard", c = "random" }}'
EPISODES_A_SEED = 3 * 6 + 1
MODEL = """
game = "contagion"
seeds = {seeds}
format = "{format}"
references = false
players.model = {{ seat = "openai:m", base_url = "{url}", price = 0 }}
"""
FILE = 'game = "contagion"\nseeds = 200\nreferences = false\nplayers.mine = "{file}:decide"'


def run(plan, source=ROOT / "src"):
    """Wall seconds, CPU seconds and peak megabytes of one `league run`, which ends by printing the standings."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "plan.toml").write_text(plan)
        command, started = [*SPILLOVER, "league", "run", "plan.toml", "--out", "out"], time.perf_counter()
        variables = environment(PYTHONPATH=str(source))
        with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError("The league failed.")
        return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run_released(plan):
    return run(plan, Path(unpacked_release().name, "src"))


def bots():
    run(BOTS.format(seeds=1))  # compiles, and measures the references
    for episodes in 100_000, 1_000_000:
        wall, cpu, megabytes = run(BOTS.format(seeds=-(-episodes // EPISODES_A_SEED)))
        print(f"{episodes:>9,} bot episodes, stored and ranked: {wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")


def files():
    """In wall time, since nobody waits for a seat's fork, and so no process is charged its CPU time."""
    plan = FILE.format(file=ROOT / "examples/leagues/mybot.py")
    for each in run, run_released:
        each(plan.replace("200", "1"))  # compiles
    print(f"1,200 episodes with a file in one seat: {run(plan)[0]:.1f} s; released {run_released(plan)[0]:.1f} s")


def models():
    with ModelServer(lambda request: Says('{"lockdown": 2, "testing": 3}', delay=1)) as server:
        plan = partial(MODEL.format, url=server.url())
        for each in run, run_released:
            each("config.weeks = 4" + plan(seeds=1, format="selfplay"))  # compiles
        for label, measure in {
            "1 episode of a model that takes 1 s": partial(run, plan(seeds=1, format="selfplay")),
            "54 episodes with the model in one seat": partial(run, plan(seeds=9, format="solo")),
            "50 episodes with the model in all six": partial(run, fifty := plan(seeds=50, format="selfplay")),
            "  released, with concurrency = 300": partial(run_released, "concurrency = 300" + fifty),
        }.items():
            wall, cpu, _ = measure()
            print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)


def main():
    bots()
    files()
    models()
