"""What was paid for is on disk however the run ends, and a transcript stays with its own replay."""

import json
import signal
import subprocess
from types import SimpleNamespace

import pytest

import spillover
from spillover import InputError, SeatError, replay
from spillover.referee.transcript import read_transcript
from tests.support.command import SPILLOVER, environment, run
from tests.support.model_server import SILENCE, ModelServer, Raw

MOVE = {"lockdown": 1, "testing": 1}
SHORT = {"seed": 1, "config": {"weeks": 4}}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def transcript_of(path, transcript=None):
    played = replay.read(path)
    return read_transcript(transcript or path.with_suffix(".transcript.jsonl"), played.game, played.match)


def play_two_turns(out):
    with (
        ModelServer(lambda request: MOVE if request.view["week"] < 2 else Raw(401, {})) as server,
        pytest.raises(SeatError),
    ):
        spillover.play("contagion", [server.model()], out=out, **SHORT)


@pytest.mark.parametrize(
    ("command", "ending", "status"),
    [
        ("play", signal.SIGTERM, 130),
        ("play", signal.SIGHUP, 130),
        ("play", signal.SIGKILL, -9),
        ("serve --port 0 --fill sentinel --set turnDelayMs=0", signal.SIGHUP, 0),
        ("serve --port 0 --fill sentinel --set turnDelayMs=0", signal.SIGKILL, -9),
    ],
)
def test_a_signal_loses_no_turn_that_was_played(tmp_path, command, ending, status):
    def script(request):
        if request.view["week"] < 15:
            return MOVE
        process.send_signal(ending)
        return SILENCE

    with ModelServer(script) as server:
        process = subprocess.Popen(
            [*SPILLOVER, *command.split(), "contagion", "--seat", "openai:m", "--out", "a.replay"],
            cwd=tmp_path,
            env=environment(**server.variables()),
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        )
        assert process.wait(300) == status
    assert spillover.load(tmp_path / "a.replay").turn == 15
    assert sum(entry.type == "decision" for entry in transcript_of(tmp_path / "a.replay").entries) == 15


def test_files_that_grow_turn_by_turn_are_those_that_one_save_writes(tmp_path, monkeypatch):
    monkeypatch.setattr("spillover.referee.files.SECONDS_WORTH_KEEPING", -1)
    monkeypatch.setattr("spillover.replay.writing.time", SimpleNamespace(time=lambda: 0))
    out, transcript, grown = tmp_path / "a.replay", tmp_path / "a.transcript.jsonl", []

    def player(view):
        if view["turn"] > 1:
            grown.append((out.read_bytes(), transcript.read_bytes(), transcript.stat().st_ino))
        return {"say": str(view["turn"])}

    episode = spillover.play("signals", [player], config={"maxTicks": 32}, out=out)
    replays, transcripts, files = zip(*grown, strict=True)
    assert [*replays, out.read_bytes()] == [episode.at(turn).save(tmp_path / "b").read_bytes() for turn in (1, 2, 3, 4)]
    assert [*transcripts] == [b"".join(transcript.read_bytes().splitlines(True)[:lines]) for lines in (2, 3, 4)]
    assert len(set(files)) == 1

    out.write_bytes(replays[0])
    transcript.write_bytes(transcripts[2] + b'{"type":"deci')  # as a kill in the middle of a save leaves them
    again = spillover.play("signals", [lambda view: {}], start=spillover.load(out), out=out)
    assert [entry.turn for entry in transcript_of(out).entries] == [1, 2, 3, 4] == [*range(1, again.turn + 1)]


def test_a_run_cut_short_replaces_an_unfinished_game_but_goes_beside_a_finished_one(tmp_path):
    out = tmp_path / "a.replay"
    play_two_turns(out)
    play_two_turns(out)
    assert names_in(tmp_path) == ["a.replay", "a.transcript.jsonl"]
    spillover.play("contagion", [lambda view: MOVE], out=out, **SHORT)
    finished = {path: path.read_bytes() for path in tmp_path.iterdir()}
    play_two_turns(out)
    play_two_turns(out)
    assert {path: path.read_bytes() for path in finished} == finished
    for name in "a.unfinished.replay", "a.unfinished-2.replay":
        assert (spillover.load(tmp_path / name).turn, len(transcript_of(tmp_path / name).entries)) == (2, 3)


def test_a_run_that_finishes_replaces_the_game_and_leaves_nothing_beside_it(tmp_path):
    seen = []
    spillover.play("contagion", out=tmp_path / "a.replay", **SHORT)
    with ModelServer(lambda request: seen.append(names_in(tmp_path)) or MOVE) as server:
        spillover.play("contagion", [server.model()], out=tmp_path / "a.replay", **SHORT)
    assert seen[-1] == ["a.replay", "a.unfinished.replay", "a.unfinished.transcript.jsonl"]
    assert names_in(tmp_path) == ["a.replay", "a.transcript.jsonl"]
    assert transcript_of(tmp_path / "a.replay").header.seats[0].kind == "model"


def test_a_generated_name_is_free_for_the_transcript_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "contagion-standard-1.transcript.jsonl").write_text("paid for")
    assert spillover.Episode("contagion", seed=1).save().name == "contagion-standard-1-2.replay"
    assert (tmp_path / "contagion-standard-1.transcript.jsonl").read_text() == "paid for"


def test_a_write_that_fails_is_named_and_the_scores_are_still_printed(tmp_path):
    def script(request):
        (tmp_path / "a.replay").mkdir(exist_ok=True)
        return MOVE

    with ModelServer(script) as server:
        arguments = ["contagion", "--seat", "openai:m", "--set", "weeks=4", "--out", "a.replay"]
        done = run("play", *arguments, cwd=tmp_path, env=server.variables())
    assert done.returncode
    assert "Error: Cannot write a.replay" in done.stderr
    assert all(words in done.stdout for words in ("Week 4 of 4", "Score", "Transcript: a.transcript.jsonl"))


def test_an_error_that_ends_play_holds_the_turns_played(tmp_path):
    def script(request):
        (tmp_path / "a.replay").mkdir(exist_ok=True)
        return MOVE

    with ModelServer(script) as server:
        with pytest.raises(InputError, match="Cannot write") as unwritten:
            spillover.play("contagion", [server.model()], out=tmp_path / "a.replay", **SHORT)
        server.script = lambda request: MOVE if request.view["week"] < 2 else Raw(401, {})
        with pytest.raises(SeatError) as refused:
            spillover.play("contagion", [server.model()], **SHORT)
    assert (unwritten.value.episode.turn, refused.value.episode.turn) == (4, 2)


def test_the_transcript_of_a_run_with_the_very_same_moves_is_refused(tmp_path):
    for name in "ab":
        spillover.play("contagion", [lambda view: MOVE], out=tmp_path / f"{name}.replay", **SHORT)
    with pytest.raises(InputError, match="another episode: its run differs"):
        transcript_of(tmp_path / "a.replay", tmp_path / "b.transcript.jsonl")


@pytest.mark.parametrize("kind", ["code", "model"])
def test_a_transcript_that_names_no_run_is_checked_against_each_decision(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("spillover.referee.turns.secrets", SimpleNamespace(token_hex=lambda size: ""))
    monkeypatch.setattr("spillover.seats.clock.Clock.used", 0)
    for name, level in ("a", 1), ("b", 2):
        with ModelServer(lambda request, level=level: f"I play {json.dumps(MOVE | {'lockdown': level})}") as server:
            seat = server.model() if kind == "model" else lambda view, level=level: MOVE | {"lockdown": level}
            spillover.play("contagion", [seat], out=tmp_path / f"{name}.replay", **SHORT)
    assert len(transcript_of(tmp_path / "a.replay").entries) == 4
    with pytest.raises(InputError, match=r"seat 0's decision in turn \d differs"):
        transcript_of(tmp_path / "a.replay", tmp_path / "b.transcript.jsonl")


@pytest.mark.parametrize("write", [spillover.Episode("contagion", **SHORT).save, None])
def test_a_new_replay_leaves_no_stale_transcript_but_a_copy_keeps_its_own(tmp_path, write):
    out = tmp_path / "a.replay"
    spillover.play("contagion", [lambda view: MOVE], out=out, **SHORT)
    spillover.load(out).save(out)
    assert len(transcript_of(out).entries) == 4
    write(out) if write else spillover.play("contagion", out=out, **SHORT)
    assert names_in(tmp_path) == ["a.replay"]
