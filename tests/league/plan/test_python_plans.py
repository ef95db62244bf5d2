"""Plans that are written in Python."""

import importlib
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest

from spillover import InputError, Model
from spillover.league.plan.resolve import plan_from, read_plan
from spillover.seats.code.settings import settings_of
from tests.support.command import environment

CELL = """
import dataclasses, enum, functools, random
import numpy as np
LEVEL = 1
WEIGHTS = np.array([0.5, 2.0])
class Mood(enum.Enum):
    CALM = "calm"
@functools.wraps(round)
def helper(week):
    return LEVEL + int(WEIGHTS[0]) if str(week) in {"a", "b", "1"} else 0
@dataclasses.dataclass
class Player:
    testing: int = 2
    @property
    def mood(self):
        return Mood.CALM
    def __call__(self, view):
        return {"lockdown": helper(view["week"]), "testing": self.testing, "say": self.mood.value}
"""
PLAN = {"game": "contagion", "seeds": 1, "format": "selfplay", "references": False, "config": {"weeks": 4}}


def identity_of(cell, name="Player"):
    exec(compile(cell, f"<cell {len(cell)}>", "exec"), notebook := {"__name__": "__main__"})
    return plan_from(PLAN | {"players": {"mine": eval(name, notebook)}}, Path()).entrants[0].profile.identity


def test_a_plan_with_models_and_paths_is_the_plan_that_a_file_gives(league):
    league.write("Be brief.", "prompt.txt")
    league.write("def decide(view): pass", "bot.py")
    league.write("""
        game = "contagion"
        seeds = [0, 1]
        background = [{ seat = "openai:b", temperature = 0.5 }, "laggard"]
        players.a = { seat = "openai:m", prompt = "Be brief.", price = [1, 2] }
        players.b = { seat = "openai:m", prompt = "Be brief.", temperature = 1.0 }
        players.seat = { seat = "bot.py:decide", files = ["prompt.txt"] }
    """)
    players = {
        "a": Model("openai:m", prompt_file=league.folder / "prompt.txt", price=(1, 2)),
        "b": {"seat": Model("openai:m", temperature=0), "prompt_file": Path("prompt.txt"), "temperature": 1.0},
        "seat": {"seat": Path("bot.py:decide"), "files": (Path("prompt.txt"),)},
    }
    background = Model("openai:b", temperature=0.5), "laggard"
    plan = plan_from(
        {"game": "contagion", "seeds": range(2), "background": background, "players": players}, league.folder
    )
    assert plan.league == read_plan(league.plan).league
    assert plan.entrants[0].model == players["a"].model_copy(update={"name": "a"})


def test_a_player_from_a_notebook_is_known_by_all_that_it_uses_and_by_nothing_else():
    before = identity_of(CELL)
    assert identity_of("# Another cell, run later.\nUNUSED = 1\n" + CELL) == before
    for old, new in ("LEVEL = 1", "LEVEL = 2"), ("0.5", "1.5"), ('"calm"', '"tense"'), ("= 2\n", "= 3\n"), ("+", "-"):
        assert identity_of(CELL.replace(old, new)) != before
    assert identity_of(CELL, "Player(1)") != identity_of(CELL, "Player(2)")


def test_a_player_that_cannot_be_sent_as_it_is_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"\[players.mine\].*cannot be sent to another process.*lock"):
        plan_from(PLAN | {"players": {"mine": lambda view: lock}}, Path())
    with pytest.raises(InputError, match="random generator that was made outside it"):
        identity_of("from random import choice\ndef Player(view): return choice([0, 1])")
    with pytest.raises(InputError, match="It uses cached, which cannot be sent"):
        identity_of("import functools\n@functools.cache\ndef cached(): pass\ndef Player(view): cached()")


TUNED = """
import numpy as np
LEVEL, WEIGHTS = 1, np.zeros(3)
class Agent:
    caution = 1
    def decide(self, view): pass
AGENT = Agent()
def decide(view): return {'lockdown': LEVEL}
"""


def test_a_setting_that_was_changed_in_an_imported_module_is_not_silently_dropped(tmp_path, monkeypatch):
    (tmp_path / "tuned_bot.py").write_text(TUNED)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("tuned_bot")
    module.AGENT.trained = True  # an object that is the seat is sent as it is
    plan = plan_from(PLAN | {"players": {"mine": module.AGENT.decide}}, Path())
    assert plan.entrants[0].paths() == [tmp_path / "tuned_bot.py"]
    with pytest.raises(InputError, match=r"tuned_bot\.AGENT is not what its file now gives"):
        plan_from(PLAN | {"players": {"mine": module.decide}}, Path())

    before = settings_of(["tuned_bot"])
    module.LEVEL, module.WEIGHTS[1], module.Agent.caution = 3, 0.5, 2
    changed = {name for name, digest in settings_of(["tuned_bot"]).items() if digest != before[name]}
    assert changed == {"tuned_bot.LEVEL", "tuned_bot.WEIGHTS", "tuned_bot.Agent"}


def test_a_script_with_no_main_guard_is_run_once_and_its_players_keep_their_identity(tmp_path):
    script = f"""
        import asyncio, contextlib, pathlib
        from beside import imported
        from spillover.league.run.jobs import Rules, TableJob
        from spillover.league.plan.resolve import plan_from
        from spillover.league.run.workers import LocalWorkers
        def defined(view):
            import lazy
            return lazy.MOVE
        print("started")
        players = {{"a": Player, "b": Player(1), "c": imported, "d": defined}}
        (entry,) = plan_from({PLAN} | {{"players": players}}, pathlib.Path()).entries.values()
        choices = [entrant.choice for entrant in entry.entrants[:6]]
        with contextlib.closing(LocalWorkers(1)) as workers:
            played = asyncio.run(workers.run_code(TableJob(Rules.of(entry.contest), 0, [*"abcdef"], choices)))
        print([seat.fallback for seat in played.conduct])
        for profile in entry.contest.players.values():
            print(profile.identity)
    """
    (tmp_path / "script.py").write_text(CELL + textwrap.dedent(script))
    (tmp_path / "beside.py").write_text("from lazy import MOVE\ndef imported(view): return MOVE")

    def run(testing):
        (tmp_path / "lazy.py").write_text(f"MOVE = {{'lockdown': 1, 'testing': {testing}}}")
        variables = environment(PYTHONHASHSEED=testing)
        done = subprocess.run([sys.executable, tmp_path / "script.py"], env=variables, capture_output=True, text=True)
        assert done.stdout.splitlines()[:2] == ["started", "[0, 0, 0, 0]"], done.stderr
        return done.stdout.splitlines()[2:]

    assert [first == second for first, second in zip(run(1), run(2), strict=True)] == [True, True, False, False]
