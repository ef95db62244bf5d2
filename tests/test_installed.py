"""The package as users get it: built, and installed in a new environment outside the checkout, with a fourth game."""

import json
import shutil
import subprocess
import sys

import pytest

from spillover.games import game_names
from spillover.kernels.cache import cache_folder
from tests.server.tables import links_in
from tests.support.browser import browser, open_page  # noqa: F401
from tests.support.command import environment
from tests.support.model_server import ModelServer
from tests.support.paths import ROOT
from tests.viewer.pages import is_verified, loaded

PLAN = 'game = "{}"\nseeds = 20\n[players.first]\nseat = "{}"\n[players.second]\nseat = "{}"\n'
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("installed")]


class Installation:
    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "env/bin"
        # The three games need not be compiled again. The fourth is in no cache, so it shows that compiling works.
        if cache_folder().is_dir():
            shutil.copytree(cache_folder(), folder / "cache", ignore=shutil.ignore_patterns("*.part"))
        self.variables = environment(SPILLOVER_CACHE_DIR=folder / "cache", PYTHONPATH="")
        self.run(sys.executable, "-m", "venv", folder / "env")

    def install(self, *arguments):
        self.run("pip", "install", "--no-compile", *arguments)

    def run(self, program, *arguments):
        command = [self.bin / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def spillover(self, command, *more):
        return self.run("spillover", *command.split(), *more)

    def standings(self, game, *bots):
        (self.folder / "plan.toml").write_text(PLAN.format(game, *bots))
        self.spillover(f"league run plan.toml --out {game}-league")
        self.spillover(f"league report {game}-league")
        return [row["player"] for row in json.loads(self.spillover(f"league standings {game}-league --json"))]

    def serve_and_join(self, options, bot):
        command = [self.bin / "spillover", "serve", *options.split(), "--seat", "open", "--fill", bot, "--port", "0"]
        with subprocess.Popen(
            [*command, "--out", "live.replay"], cwd=self.folder, env=self.variables, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                self.spillover(f"join --seat {bot}", next(iter(links_in(server.stdout).values())))
                server.communicate(timeout=120)
            finally:
                server.kill()
        sources = "import spillover; print({turn[0].source for turn in spillover.load('live.replay').decisions})"
        assert "fallback" not in self.run("python", "-c", sources)

    def files(self):
        (package,) = self.folder.glob("env/lib/*/site-packages/spillover")
        files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(package).as_posix(): path.stat().st_mtime_ns for path in files}


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    """First from git with no extra, which is checked here, since the wheel and its extras then take its place."""
    installed = Installation(folder := tmp_path_factory.mktemp("installed"))
    installed.install(f"git+{ROOT.as_uri()}")
    program = "from spillover import *\ntry: vector_env('ecos')\nexcept ImportError as error: print(error)"
    assert "Install the extra `rl`" in installed.run("python", "-c", program)
    assert "Replay: a.replay" in installed.spillover("play contagion --out a.replay")
    from_git = set(installed.files())
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT]
    subprocess.run(build, capture_output=True, check=True)
    installed.run("pip", "uninstall", "--yes", "spillover")
    installed.install(f"{next(folder.glob('*.whl'))}[rl,testing]", ROOT / "examples/fishery")
    assert set(installed.files()) == from_git, "the wheel has other files than the last commit"
    return installed


def test_an_installed_package_works_and_never_writes_to_itself(from_wheel, open_page):  # noqa: F811
    before = from_wheel.files()
    for game in game_names():
        assert "Replay: a.replay" in from_wheel.spillover(f"play {game} --out a.replay")
        from_wheel.spillover("view a.replay --out a.html")
        assert is_verified(loaded(open_page((from_wheel.folder / "a.html").as_uri() + "#t=1")))
    assert from_wheel.standings("contagion", "laggard", "sentinel") == ["second", "first"]
    from_wheel.serve_and_join("contagion --set weeks=4", "sentinel")
    assert "py.typed" in before
    assert from_wheel.files() == before


def test_a_game_from_another_package_passes_the_suite_and_works_everywhere(from_wheel, open_page):  # noqa: F811
    before = from_wheel.files()
    from_wheel.run("pytest", "-p", "no:cacheprovider", ROOT / "examples/fishery")
    with ModelServer(lambda request: {"nets": 4, "say": "Four for me."}) as server:
        shown = from_wheel.spillover(f"play fishery --seat openai:m -o base_url={server.url()} --out f.replay")
    assert "Tern: Four for me." in shown
    assert "verified" in from_wheel.spillover("verify f.replay")
    assert "episodes per second" in from_wheel.spillover("simulate fishery")
    from_wheel.spillover("view f.replay --out f.html")
    assert is_verified(loaded(open_page((from_wheel.folder / "f.html").as_uri())))
    assert from_wheel.standings("fishery", "warden", "greedy") == ["second", "first"]
    from_wheel.serve_and_join("fishery --variant short", "warden")
    stepping = "import spillover; e = spillover.vector_env('fishery', num_envs=8); e.reset(seed=1)"
    assert from_wheel.run("python", "-c", f"{stepping}; print(e.step(e.action_space.sample())[0].shape)") == "(8, 2)\n"
    assert from_wheel.files() == before
