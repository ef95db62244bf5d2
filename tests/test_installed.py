"""The package as users get it: built, and installed in a new environment outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import environment

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_works_and_never_writes_to_itself(source, tmp_path):
    if source == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    call(sys.executable, "-m", "venv", tmp_path / "env")
    call(tmp_path / "env/bin/pip", "install", next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"))
    (package,) = (tmp_path / "env").glob("lib/*/site-packages/spillover")
    assert (package / "py.typed").exists()
    before = snapshot(package)

    def spillover(*arguments):
        variables = environment(SPILLOVER_CACHE_DIR=tmp_path / "cache")
        return call(tmp_path / "env/bin/spillover", *arguments, cwd=tmp_path, env=variables)

    assert "Replay: a.replay" in spillover("play", "ecos", "--out", "a.replay")
    assert "verified" in spillover("verify", "a.replay")
    assert snapshot(package) == before
