import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spillover import run_league
from spillover.cli import build_app, output
from spillover.league import launch
from spillover.league.run import references
from spillover.league.run.workers import LocalWorkers
from tests.league.odd_names import NAME, TALK
from tests.support.model_server import ModelServer, Says

SHORT = 'game = "contagion"\nreferences = false\nconfig.weeks = 4\n'


@dataclass
class League:
    """The `league` commands, run in this process on one plan and one folder. Errors are raised."""

    folder: Path

    @property
    def plan(self):
        return self.folder / "plan.toml"

    @property
    def out(self):
        return self.folder / "out"

    def write(self, text, name="plan.toml"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def short(self, text):
        """Write a plan for four weeks of contagion."""
        self.write(SHORT + textwrap.dedent(text))

    def command(self, *arguments):
        result = CliRunner().invoke(build_app(), ["league", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    def run(self, *flags):
        return self.command("run", self.plan, "--out", self.out, "--workers", 1, *flags).output

    def json(self, *arguments):
        return json.loads(self.command(*arguments, "--json").stdout)

    def rows(self):
        return {row["player"]: row for row in self.json("standings", self.out)}

    def text(self):
        return self.command("standings", self.out).output


@pytest.fixture(scope="session")
def idle_workers():
    yield (idle := [])
    for worker in idle:
        worker.close()


@pytest.fixture
def warm_workers(idle_workers, monkeypatch):
    """Runs take over the workers of earlier ones, since a new worker spends seconds on importing Numba.

    Not for a test of how workers end, or one whose workers need its own variables, folder or search path.
    """

    class Lending(LocalWorkers):
        def __init__(self, count):
            super().__init__(count)
            self._idle = idle_workers

        def close(self):
            self._idle = []
            super().close()

    monkeypatch.setattr(launch, "LocalWorkers", Lending)


@pytest.fixture
def league(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(output.out, "_width", output.out._width)  # printing a table to a pipe widens the console
    monkeypatch.setattr(references, "cache_folder", tmp_path_factory.getbasetemp)  # kernels stay in the user's
    return League(tmp_path)


@pytest.fixture
def odd_league(league):
    """It has been run, with the names and talk of `odd_names`. Gives its models' server."""

    def script(request):
        reply = json.dumps({"lockdown": 0, "testing": 0, "say": TALK})
        return Says("No idea." if request.view["week"] == 3 else reply, reasoning="A private thought.")

    with ModelServer(script) as running:
        league.short(f"""
            seeds = 2
            players.dice = "random"
            players.plain = {{ seat = "openai:m", base_url = "{running.url()}", price = 0, temperature = 0.5 }}
            players."{NAME}" = {{ seat = "openai:m", base_url = "{running.url()}", price = [1, 2], prompt = "<i>Win" }}
        """)
        league.run()
        yield running


@pytest.fixture(scope="session")
def default_suite(tmp_path_factory):
    plan = {"suite": "social", "split": "test", "seeds": 10, "players": {"liar": "liar"}}
    return run_league(plan, tmp_path_factory.mktemp("social"), workers=1)
