"""A game from another package gets every environment, with no change to Spillover."""

import subprocess
import sys

from tests.support.command import environment
from tests.support.paths import ROOT

FILES = {
    "head_start-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: head_start\nVersion: 1\n",
    "head_start-1.dist-info/entry_points.txt": """
[spillover.games]
head-start = head_start:GAME
unlearnable = head_start:UNLEARNABLE
""",
    "head_start/__init__.py": """
from dataclasses import replace
from spillover.games.contagion import GAME as CONTAGION
from spillover.kernels import kernel

@kernel
def score(state, seat):
    return 100 + seat + 10 * state.reports.lockdown[state.position[seat]]

GAME = replace(CONTAGION, name="head-start", package=__name__, engine=replace(CONTAGION.engine, score=score))
UNLEARNABLE = replace(CONTAGION, name="unlearnable", package="json")
""",
    "head_start/learning.py": """
import numpy as np
from spillover.kernels import Record, kernel, real
from spillover.learning import Encoding, Learning, share

class Observation(Record):
    progress = real(np.float32)

@kernel
def observe(seen, observation):
    observation.progress = share(seen.turn, seen.weeks)

@kernel
def decide(seen, chosen, action):
    action.lockdown = chosen[0]

ENCODING = Encoding(blank=Observation(), observe=observe, choices=(5,), decide=decide)
LEARNING = Learning(encodings={"plain": lambda config: ENCODING}, reward_unit=10)
""",
    "use.py": """
import gymnasium
from spillover import InputError, rl

envs = gymnasium.make_vec("spillover.rl:HeadStart-v0", 2, seat=[1], threads=2, config={"weeks": 4})
envs.reset(seed=0)
for lockdown in (4, 1):
    observations, rewards, *_ = envs.step([[[lockdown]], [[0]]])
    print(observations.ravel().tolist(), rewards.ravel().tolist())
print(envs.metadata["render_modes"])
try:
    rl.parallel_env("unlearnable")
except InputError as error:
    print(error)
""",
}


FISHERY_FILES = {
    "fishery-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: fishery\nVersion: 1\n",
    "fishery-1.dist-info/entry_points.txt": "[spillover.games]\nfishery = fishery:GAME\n",
    "use.py": f"""
import sys
sys.path.append({str(ROOT / "examples/fishery")!r})
import numpy as np
from spillover import rl

def idle(observations):
    return np.zeros((len(observations), 1), int)

env = rl.parallel_env("fishery", seat=[2], opponents=idle)
seen = env.reset(seed=1)[0]["seat_2"]
print(env.state() in env.state_space, env.state().tolist() == 4 * seen.tolist())
figures = rl.evaluate("fishery", lambda seen: idle(seen) + 1, opponents=idle, seeds=range(5))
print(figures["gain"] == figures["mean"] > 0, figures["spillover"])
""",
}


def run_among(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return subprocess.run([sys.executable, tmp_path / "use.py"], env=environment(), capture_output=True, text=True)


def test_the_example_game_has_a_state_and_takes_policies(tmp_path):
    done = run_among(FISHERY_FILES, tmp_path)
    assert done.stdout.splitlines() == ["True True", "True 0.0"], done.stderr


def test_a_game_from_another_package_runs_in_a_vector_env(tmp_path):
    done = run_among(FILES, tmp_path)
    assert done.stdout.splitlines() == [
        "[0.25, 0.25] [14.1, 10.1]",  # the score that a seat starts with is part of its first reward
        "[0.5, 0.5] [-3.0, 0.0]",
        "['ansi']",
        "There are no environments for unlearnable: json has no `learning` module.",
    ], done.stderr
