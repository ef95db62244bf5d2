"""Leagues from the command line: many bot episodes stored and ranked, and slow model episodes at once."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.command import SPILLOVER, environment
from tests.support.model_server import ModelServer, Says

BOTS = 'game = "contagion"\nseeds = {seeds}\nplayers = {{ a = "expert", b = "laggard", c = "random" }}'
EPISODES_A_SEED = 3 * 6 + 1
MODEL = """
game = "contagion"
seeds = {seeds}
format = "selfplay"
concurrency = {concurrency}
references = false
players.model = {{ seat = "openai:m", base_url = "{url}", price = 0 }}
"""


def run(plan):
    """Wall seconds, CPU seconds and peak megabytes of one `league run`, which ends by printing the standings."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "plan.toml").write_text(plan)
        command, started = [*SPILLOVER, "league", "run", "plan.toml", "--out", "out"], time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment(), stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError("The league failed.")
        return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def bots():
    run(BOTS.format(seeds=1))  # compiles, and measures the references
    for episodes in 100_000, 1_000_000:
        wall, cpu, megabytes = run(BOTS.format(seeds=-(-episodes // EPISODES_A_SEED)))
        print(f"{episodes:>9,} bot episodes, stored and ranked: {wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")


def models():
    with ModelServer(lambda request: Says('{"lockdown": 2, "testing": 3}', delay=1)) as server:
        one = run(MODEL.format(seeds=1, concurrency=64, url=server.url()))[0]
        print(f"1 episode of a model that takes 1 s: {one:.1f} s")
        for label, plan in {
            "54 episodes with the model in one seat": MODEL.replace("selfplay", "solo").format(
                seeds=9, concurrency=64, url=server.url()
            ),
            "50 episodes with the model in all six": MODEL.format(seeds=50, concurrency=300, url=server.url()),
        }.items():
            wall, cpu, _ = run(plan)
            print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, {wall / one:.2f} times as long")


def main():
    bots()
    models()
