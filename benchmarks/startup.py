"""How long the command takes from start to exit."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from spillover.games import game_names


def seconds(arguments, folder):
    variables = os.environ | {"SPILLOVER_CACHE_DIR": folder}
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as folder:

        def warm(*arguments):
            return statistics.median(seconds(arguments, folder) for _ in range(5))

        print(f"python -c 'import numba'  {warm('-c', 'import numba'):.2f} s")
        print(f"spillover --help          {warm('-m', 'spillover', '--help'):.2f} s")
        for game in game_names():
            play = "-m", "spillover", "play", game
            cold = seconds(play, folder)
            print(f"spillover play {game:<10} {warm(*play):.2f} s ({cold:.1f} s with an empty cache)", flush=True)
