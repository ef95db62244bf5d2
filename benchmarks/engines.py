"""`simulate` on one thread beside the release, and any yardsticks in SPILLOVER_YARDSTICK_DIR; and its memory."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.released import beside_release

EPISODES = {"contagion": 200_000, "signals": 10_000, "ecos": 250}
ROUNDS = 5


def seconds_an_episode(game, episodes):
    import time

    import spillover

    spillover.simulate(game, seeds=[0])
    started = time.process_time()
    spillover.simulate(game, seeds=range(episodes), threads=1)
    return (time.process_time() - started) / episodes


def yardstick_speed(game, cache):
    script = Path(os.environ["SPILLOVER_YARDSTICK_DIR"], f"{game}.py")
    return float(subprocess.check_output([sys.executable, script], env=os.environ | {"NUMBA_CACHE_DIR": cache}))


def peak_megabytes(code):
    process = subprocess.Popen([sys.executable, "-c", code])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    print(f"Episodes per CPU second, one thread, default bots; medians of {ROUNDS} alternating rounds")
    for game, episodes in EPISODES.items():
        seconds = beside_release(seconds_an_episode, game, episodes, rounds=ROUNDS)
        row = f"{1 / seconds.today:>9,.0f}  released {1 / seconds.released:>9,.0f}  ratio {seconds.speedup:.2f}"
        if "SPILLOVER_YARDSTICK_DIR" in os.environ:
            with tempfile.TemporaryDirectory() as cache:
                row += f"  yardstick {statistics.median(yardstick_speed(game, cache) for _ in range(ROUNDS)):>9,.0f}"
        print(f"  {game:<10} {row}", flush=True)
    peak = peak_megabytes("import spillover; spillover.simulate('contagion', seeds=range(1_000_000))")
    print(f"A million episodes of contagion peak at {peak:.0f} MB")
