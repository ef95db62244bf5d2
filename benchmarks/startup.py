"""How long the command takes from start to exit, beside the release."""

from benchmarks.released import beside_release
from spillover.games import game_names


def seconds_of(commands, cache):
    import os
    import subprocess
    import sys
    import tempfile
    import time

    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | ({"SPILLOVER_CACHE_DIR": folder} if cache == "empty" else {})
        for _ in range(1 if cache == "empty" else 2):  # the first of two fills the cache
            started = time.perf_counter()
            for command in commands:
                arguments = [sys.executable, "-m", "spillover", *command.split()]
                subprocess.run(arguments, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - started


def show(label, commands, cache, rounds):
    seconds = beside_release(seconds_of, commands, cache, rounds=rounds)
    print(
        f"{label:<48} {seconds.today:6.2f} s  released {seconds.released:6.2f} s  ratio {seconds.speedup:.2f}",
        flush=True,
    )


def main():
    show("--help", ["--help"], "warm", 5)
    for game in game_names():
        play = f"play {game} --seed 1 --out a.replay"
        show(f"play {game}, warm cache", [play], "warm", 3)
        show(f"play {game}, then view --out, empty cache", [play, "view a.replay --out a.html"], "empty", 1)
