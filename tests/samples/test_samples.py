"""Files as earlier releases wrote them. They are never written again: each must open, whole, in every later release."""

import json
import pickle
from pathlib import Path

import pytest

import spillover
from spillover import replay
from spillover.referee.transcript import read_transcript
from tests.support.command import run

FOLDER = Path(__file__).parent
SCORES = {
    "contagion": [1898, 1958, 1898, 1898, 1619, 1958],
    "signals": [0, 0, 0, 0],
    "ecos": [2.3276041666666667, 1.54325, 1.2789441666666668],
}


@pytest.mark.parametrize("game", SCORES)
def test_a_replay_of_format_1_opens_whole(game):
    episode = spillover.load(FOLDER / f"{game}-format-1.replay")
    assert (episode.game, episode.scores, episode.turn, episode.done) == (game, SCORES[game], 2, True)
    assert [player.kind for player in episode.players[:3]] == ["model", "code", "bot"]
    assert [decision.source for decision in episode.decisions[0][:3]] == ["retry", "fallback", "bot"]
    assert (episode.decisions[1][0].say, episode.decisions[1][0].notes) == ("Grüße 🌱", "Remember this.")
    assert (episode.results()["reason"], episode.stop_cause) == ("deadline", "enough for a sample")


@pytest.mark.parametrize("game", SCORES)
def test_a_transcript_of_format_1_opens_whole(game):
    played, path = replay.read(FOLDER / f"{game}-format-1.replay"), FOLDER / f"{game}-format-1.transcript.jsonl"
    header, first, *rest = read_transcript(path, played.game, played.match).lines()
    stored = [json.loads(line) for line in path.read_text().splitlines()]
    assert header == stored[0] | {"run": "", "firstTurn": 1}
    for line, as_stored in zip([first, *rest], stored[1:], strict=True):
        assert line == as_stored | {"attempts": [attempt | {"unsettled": 0} for attempt in as_stored["attempts"]]}
    assert header["seats"][0]["system"] == "A short briefing."
    assert [attempt["verdict"] for attempt in first["attempts"]] == ["invalid", "valid"]
    assert [(line["turn"], line["seat"]) for line in rest] == [(1, 1), (2, 0), (2, 1)]


def test_a_replay_with_deals_opens_whole():
    episode = spillover.load(FOLDER / "contagion-commons.replay")
    statuses = {event["status"] for event in episode.events() if "status" in event}
    assert statuses == {"open", "kept", "broken", "lapsed", "earned", "paid", "defaulted"}
    assert (episode.config["leak"], episode.done) == (60, True)


def test_an_episode_that_release_0_1_pickled_loads_and_plays_on():
    episode = pickle.loads((FOLDER / "contagion-episode-0.1.pickle").read_bytes())
    assert episode.decisions == spillover.load(FOLDER / "contagion-format-1.replay").decisions[:1]
    assert spillover.play("contagion", start=episode).done


def test_a_page_is_made_from_both(tmp_path):
    replay, transcript = FOLDER / "contagion-format-1.replay", FOLDER / "contagion-format-1.transcript.jsonl"
    done = run("view", replay, "--transcript", transcript, "--out", "page.html", cwd=tmp_path)
    assert done.returncode == 0
    assert "does not verify" not in done.stderr
