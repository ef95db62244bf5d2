import json

import pytest
from typer.testing import CliRunner

import spillover
from spillover import InputError, SeatError
from spillover.cli import build_app
from tests.referee.test_files import MOVE, play_two_turns, transcript_of
from tests.support.command import run
from tests.support.conformance import files
from tests.support.model_server import ModelServer, Raw


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
def test_the_same_bots_play_on_to_the_same_hashes(game, tmp_path):
    whole = spillover.play(game, ["random", "expert"], seed=5)
    start = spillover.load(whole.save(tmp_path / "whole.replay")).at(1)
    again = spillover.play(game, start=start, out=tmp_path / "again.replay")
    assert again.hashes == whole.hashes == spillover.load(tmp_path / "again.replay").hashes
    assert start.turn == 1


def test_the_replay_records_who_played_which_turns(tmp_path):
    first = spillover.play("contagion", ["laggard", "expert"], variant="sprint", seed=1)
    second = spillover.play("contagion", ["same", "idle"], start=first.at(3))
    third = spillover.load(spillover.play("contagion", ["blind"], start=second.at(6)).save(tmp_path / "a.replay"))
    names = [tuple(player.name for player in third.players_in(turn)[:2]) for turn in (3, 4, 6, 7)]
    assert names == [("laggard", "expert"), ("laggard", "idle"), ("laggard", "idle"), ("blind", "idle")]
    assert third.at(3).players == first.players
    assert third.decisions[:3] == first.decisions[:3]


def test_an_unfinished_game_is_resumed_without_paying_again_and_keeps_its_transcript(tmp_path):
    play_two_turns(out := tmp_path / "a.replay")
    with ModelServer(lambda request: MOVE) as server:
        spillover.play("contagion", [server.model(prompt="Be bold.")], start=spillover.load(out), out=out)
    assert [request.view["week"] for request in server.received] == [2, 3]
    transcript = transcript_of(out)
    assert [(entry.type[0], entry.turn) for entry in transcript.entries] == [
        ("d", 1),
        ("d", 2),
        ("u", 3),
        ("d", 3),
        ("d", 4),
    ]
    assert ["bold" in transcript.system_of(transcript.entries[at]) for at in (0, -1)] == [False, True]


def test_playing_on_into_another_file_carries_the_transcript_over(tmp_path):
    a, b, c = (tmp_path / f"{name}.replay" for name in "abc")
    spillover.play("contagion", [lambda view: MOVE], out=a, config={"weeks": 4})
    second = spillover.play("contagion", ["idle", lambda view: MOVE], start=spillover.load(a).at(2), out=b)
    spillover.play("contagion", start=second.at(3), out=c)
    assert [(entry.turn, entry.seat) for entry in transcript_of(c).entries] == [(1, 0), (2, 0), (3, 1)]


def test_stepped_turns_are_not_credited_to_those_who_played_before():
    names = [*"abcdef"]
    played = spillover.play("contagion", fill=lambda view: MOVE, config={"weeks": 4, "players": names})
    for first in played, spillover.play("contagion", config={"weeks": 4}):
        episode = first.at(2)
        episode.step([MOVE] * 6)
        episode.step([MOVE] * 6)
        assert episode.players_in(2) == first.players
        assert episode.players_in(3) == episode.players == spillover.Episode("contagion").players
    own = spillover.Episode("contagion", config={"players": names})
    own.step([MOVE] * 6)
    assert own.results()["names"] == names


def test_the_command_plays_on_from_a_file_and_says_whose_seat_a_bot_takes(tmp_path):
    play_two_turns(tmp_path / "a.replay")
    done = run("play", "--from", "a.replay", "--turn", 1, "--out", "b.replay", "--json", cwd=tmp_path)
    assert "Seat 0 was openai:test-model's. The fallback bot, sentinel, plays on" in done.stderr
    assert json.loads(done.stdout) == spillover.load(tmp_path / "b.replay").results()
    assert [entry.turn for entry in transcript_of(tmp_path / "b.replay").entries] == [1]


@pytest.mark.parametrize("out", ["a.replay", "a.replay.gz"])
def test_playing_on_in_place_drops_no_turn_and_no_transcript(tmp_path, monkeypatch, out):
    def play_on(*options):
        CliRunner().invoke(build_app(), ["play", "--from", "a.replay", "--out", out, *options], catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    play_two_turns(tmp_path / "a.replay")
    with (tmp_path / "a.transcript.jsonl").open("a") as transcript:
        transcript.write("A remark.")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match="after turn 1 would be lost"):
        play_on("--turn", "1")
    with pytest.raises(InputError, match=r"line 5 is not a JSON object\. Playing on would replace it"):
        play_on()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("game", "turn", "options", "problem"),
    [
        ("ecos", 1, {}, "not of ecos"),
        ("contagion", 1, {"seed": 2}, "keeps its variant"),
        ("contagion", 4, {}, "0 to 3"),
    ],
)
def test_what_cannot_be_played_on_is_refused(game, turn, options, problem):
    start = spillover.play("contagion", config={"weeks": 4}).at(turn)
    with pytest.raises(InputError, match=problem):
        spillover.play(game, start=start, **options)


@pytest.mark.parametrize("path", [files(f"{game}/replays/*")[0] for game in ("contagion", "signals", "ecos")])
def test_an_originals_replay_is_reviewed_and_played_on(path, tmp_path):
    original = spillover.load(path)
    assert len(spillover.review(original, 1, rollouts=2)) == original.turn
    spillover.play(original.game, ["expert"], start=original.at(1), out=tmp_path / "a.replay")
    again = spillover.load(tmp_path / "a.replay")
    assert (again.done, again.decisions[0], again.players_in(1)) == (True, original.decisions[0], original.players)


def test_one_seat_is_asked_about_one_position_with_another_view():
    position = spillover.play("contagion", seed=1).at(5)
    view = position.view(2) | {"heard": [{"region": "Elsewhere", "say": "Lock down!"}]}

    def script(request):
        return f"<think>Hm.</think>{json.dumps(MOVE | {'lockdown': 4 * ('Lock down!' in request.prompt)})}"

    with ModelServer(script) as server:
        answers = [spillover.ask(server.model(), position, 2, view=shown) for shown in (None, view)]
        server.script = lambda request: "No idea."
        assert spillover.ask(server.model(), position)["reply"] is None
        server.script = lambda request: Raw(401, {})
        with pytest.raises(SeatError, match="Seat 0"):
            spillover.ask(server.model(), position)
    assert [(answer["reply"]["lockdown"], answer["reasoning"]) for answer in answers] == [(0, "Hm."), (4, "Hm.")]
    assert position.turn == 5
