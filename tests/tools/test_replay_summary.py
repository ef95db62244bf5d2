"""tools/replay_summary.py, run as a user runs it, with no package in reach."""

import gzip
import json
import subprocess
import sys

import pytest

import spillover
from spillover.games import game_names
from tests.support.conformance import files
from tests.support.paths import ROOT

SCRIPT = ROOT / "tools" / "replay_summary.py"


def run(path):
    return subprocess.run([sys.executable, "-I", "-S", SCRIPT, path], capture_output=True, env={"LC_ALL": "C"})


def summary(path):
    finished = run(path)
    assert (finished.returncode, finished.stderr) == (0, b"")
    return json.loads(finished.stdout.decode(), parse_constant=pytest.fail)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
@pytest.mark.parametrize("path", files("signals/replays/*.replay"))
def test_a_signals_summary_is_the_originals_byte_for_byte(path, pack, tmp_path):
    (tmp_path / "replay").write_bytes(pack(path.read_bytes()))
    assert run(tmp_path / "replay").stdout == path.with_suffix(".summary.json").read_bytes()


@pytest.mark.parametrize("path", files("signals/replays/*.replay"))
def test_our_copy_of_a_signals_replay_holds_the_originals_records(path, tmp_path):
    ours, theirs = summary(spillover.load(path).save(tmp_path / "copy")), summary(path)
    for key in theirs.keys() - {"policyKinds", "budgetGuards"}:  # we register a seat once, and have no budget guard
        assert ours[key] == theirs[key], key


@pytest.mark.parametrize("path", [*files("contagion/replays/*"), *files("ecos/replays/*")])
def test_the_other_originals_replays_are_summarised(path):
    episode, found = spillover.load(path), summary(path)
    assert (found["gameName"], found["seed"]) == (episode.game, episode.config["seed"])
    assert (found["results"], found["tickCount"]) == (episode.results(), len(episode.hashes))
    assert len(found["decisions"]) == episode.turn * episode.seats


@pytest.mark.parametrize("game", game_names())
def test_our_replay_of_any_game_is_summarised(game, tmp_path):
    episode = spillover.Episode(game, seed=5)
    talker = spillover.bot(game, "random")(episode.view(0)) | {"say": "на восток 🚦"}
    episode.step([talker] + [None] * (episode.seats - 1))
    episode.stop()
    found = summary(episode.save(tmp_path / "replay"))
    assert (found["seed"], found["tickCount"], found["results"]) == (5, len(episode.hashes), episode.results())
    assert (found["radio"], found["fallbacks"]) == (["на восток 🚦"], episode.seats - 1)
    assert found["stop"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:-5], "cut short"),
        (lambda data: gzip.compress(data)[:-20], "cut short"),
        (lambda data: data + b"\x09" * 9, "unknown type"),
        (lambda data: data.replace(b'"seed"', b'"deed"'), "damaged"),
        (lambda data: b"Dear reader, this is no replay.", "neither JSON nor"),
        (lambda data: b'{"protocol": "chess"}', "protocol"),
        (lambda data: b'{"a":' * 100_000, "damaged"),
        (lambda data: gzip.compress(bytes(33 * 2**20), 1), "limit"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(spoil, cause, tmp_path):
    path = spillover.Episode("signals").save(tmp_path / "replay")
    path.write_bytes(spoil(path.read_bytes()))
    finished = run(path)
    assert (finished.returncode, finished.stdout) == (2, b"")
    (line,) = finished.stderr.decode().splitlines()
    assert cause in line.removeprefix(f"Cannot summarise {path}")
