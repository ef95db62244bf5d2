"""`simulate` on one thread beside the yardsticks, which SPILLOVER_YARDSTICK_DIR holds; and its memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spillover

EPISODES = {"contagion": 200_000, "signals": 15_000, "ecos": 500}
ROUNDS = 3


def our_speed(game):
    started = time.process_time()
    spillover.simulate(game, seeds=range(EPISODES[game]), threads=1)
    return EPISODES[game] / (time.process_time() - started)


def yardstick_speed(game, cache):
    script = Path(os.environ["SPILLOVER_YARDSTICK_DIR"], f"{game}.py")
    return float(subprocess.check_output([sys.executable, script], env=os.environ | {"NUMBA_CACHE_DIR": cache}))


def peak_megabytes(code):
    process = subprocess.Popen([sys.executable, "-c", code])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    has_yardsticks = "SPILLOVER_YARDSTICK_DIR" in os.environ
    print(f"Episodes per CPU second, one thread, default bots; medians of {ROUNDS} alternating rounds")
    with tempfile.TemporaryDirectory() as cache:
        for game in EPISODES:
            spillover.simulate(game, seeds=[0])
            rounds = [(our_speed(game), has_yardsticks and yardstick_speed(game, cache)) for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            beside = (
                f"yardstick {theirs:>9,.0f}  ratio {ours / theirs:.2f}" if theirs else "(no SPILLOVER_YARDSTICK_DIR)"
            )
            print(f"  {game:<10} {ours:>9,.0f}  {beside}", flush=True)
    peak = peak_megabytes("import spillover; spillover.simulate('contagion', seeds=range(1_000_000))")
    print(f"A million episodes of contagion peak at {peak:.0f} MB")
