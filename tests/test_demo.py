"""What `make demo` and the README promise of their first game."""

import re
import shlex

import spillover
from tests.support.command import run
from tests.support.paths import ROOT


def test_in_the_demos_first_game_money_changes_hands_and_someone_lies(tmp_path):
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    arguments = shlex.split(re.search(r"^PLAY_commons := (.*)", makefile, re.MULTILINE)[1])
    assert run("play", *arguments, "--out", tmp_path / "commons.replay").returncode == 0
    statuses = {event.get("status") for event in spillover.load(tmp_path / "commons.replay").events()}
    assert {"paid", "broken", "defaulted"} <= statuses
