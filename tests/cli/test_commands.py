import json
import re
import signal
import subprocess
import sys
import tomllib

import pytest
import scipy.stats
import typer

import spillover
from spillover.cli import build_app
from tests.support.command import SPILLOVER, environment, run
from tests.support.paths import ROOT

TALKER = r"""
import os
def decide(view):
    print("thinking aloud")
    os.system("echo from a child")
    return {"lockdown": 1, "testing": 1, "say": "[bold red]検査[/] :smile: 🚧 \x1b[2J\x9b\u202e"}
"""


def test_help_loads_nothing_heavy():
    check = """
import sys
from spillover.cli import build_app
build_app()(["--help"], standalone_mode=False)
assert not {"numba", "numpy", "pydantic", "pydantic_ai", "starlette", "rich"} & sys.modules.keys()
"""
    shown = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    listed = re.findall(r"^  (\w+)  ", shown.partition("Commands:")[2], re.MULTILINE)
    assert listed == list(typer.main.get_command(build_app()).commands)
    assert {"games", "rules", "play", "simulate", "verify", "view", "review", "serve", "join", "league"} <= {*listed}


def test_version_is_the_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert run("--version").stdout == f"spillover {project['version']}\n"


def test_games_lists_variants_and_bots():
    shown = run("games").stdout
    assert all(
        word in shown for word in ("contagion", "sprint", "laggard", "rushhour", "auto", "harsh-spring", "steward")
    )


def test_rules_prints_the_briefing_with_the_configs_numbers():
    shown = run("rules", "contagion", "--set", "weeks=33").stdout
    assert "33 weeks" in shown
    assert shown.strip() == spillover.briefing("contagion", config={"weeks": 33}).strip()


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
def test_play_shows_each_turn_and_writes_a_replay_that_verifies(game, tmp_path):
    played = run("play", game, "--seed", 3, "--seat", "random", cwd=tmp_path)
    (path,) = tmp_path.iterdir()
    episode = spillover.load(path)
    assert played.returncode == 0
    assert episode.scores == spillover.play(game, ["random"], seed=3).scores
    assert len(played.stdout.split("\n\n")[0].splitlines()) == 1 + episode.turn
    assert played.stdout.endswith(f"Replay: {path.name}\n")
    assert "verified" in run("verify", path).stdout


def test_talk_is_shown_as_text_and_survives_to_the_replay(tmp_path):
    (tmp_path / "talker.py").write_text(TALKER, encoding="utf-8")
    shown = run(
        "play", "contagion", "--seat", "talker.py:decide", "--out", "a.replay", cwd=tmp_path, env={"FORCE_COLOR": 1}
    )
    assert r"[bold red]検査[/] :smile: 🚧 \x1b[2J\x9b\u202e" in shown.stdout
    assert spillover.load(tmp_path / "a.replay").decisions[0][0].say.endswith("検査[/] :smile: 🚧 \x1b[2J\x9b\u202e")
    assert (
        run(
            "play", "contagion", "--seat", "talker.py:decide", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"}
        ).returncode
        == 0
    )


def test_json_is_alone_on_standard_output_whatever_a_seat_prints(tmp_path):
    (tmp_path / "talker.py").write_text('print("on import")' + TALKER, encoding="utf-8")
    done = run(
        "play",
        "contagion",
        "--fill",
        "talker.py:decide",
        "--set",
        "talk=False",
        "--json",
        "--out",
        "a.replay",
        cwd=tmp_path,
    )
    assert json.loads(done.stdout) == spillover.load(tmp_path / "a.replay").results()
    assert all(text in done.stderr for text in ("on import", "thinking aloud", "from a child", "Fallbacks"))


def test_simulate_gives_each_seats_mean_and_interval():
    report = json.loads(run("simulate", "contagion", "--seat", "laggard", "--episodes", 400, "--json").stdout)
    scores = spillover.simulate("contagion", ["laggard"], seeds=range(400))[:, 0]
    laggard = report["seats"][0]
    assert laggard["mean"] == scores.mean()
    student, error = 1.9659, scores.std(ddof=1) / 20
    for_long_tail = scipy.stats.skew(scores) * (2 * student**2 + 1) / (6 * 20)
    assert laggard["mean"] - laggard["low"] == pytest.approx(student * error, rel=1e-4)
    assert laggard["high"] - laggard["mean"] == pytest.approx((student + for_long_tail) * error, rel=1e-4)
    shown = run("simulate", "contagion", "--episodes", 1).stdout
    assert "not enough data" in shown
    assert "episodes per second" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play ecoz", "Did you mean 'ecos'"),
        ("play contagion --set weeks=99", "from 4 to 40"),
        ("play contagion --set weeks", "KEY=VALUE"),
        ("play contagion --seat lagard", "Did you mean 'laggard'"),
        ("play contagion --seat opnai:gpt", "openai:MODEL"),
        ("play contagion --seat missing.py:decide", "missing.py does not exist"),
        ("play contagion -o temperature=1", "for a model seat"),
        ("play contagion --seat openai:x -o temprature=1", "Did you mean 'temperature'"),
        ("play contagion --out /dev/null/a.replay", "Cannot write"),
        ("simulate contagion --episodes 0", "--episodes"),
        ("verify missing.replay", "Cannot read missing.replay"),
    ],
)
def test_bad_usage_exits_with_2_before_anything_is_played(arguments, message, tmp_path):
    done = run(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, [*tmp_path.iterdir()]) == (2, "", [])
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_verify_goes_on_past_a_bad_file_and_exits_with_1(tmp_path):
    good = spillover.play("contagion").save(tmp_path / "good.replay")
    (tmp_path / "bad.replay").write_bytes(good.read_bytes()[:-9])
    done = run("verify", "bad.replay", "good.replay", cwd=tmp_path)
    assert done.returncode == 1
    assert "bad.replay cannot be read as a replay: it is cut short" in done.stderr
    assert "good.replay: verified" in done.stdout


def test_a_person_gets_ranges_defaults_and_a_second_chance(tmp_path):
    typed = "seven\n9\n3\n\n2\n\n\nhello\n" + "\n" * 5 + "harb\n40\n" + "\n" * 40
    done = run(
        "play",
        "contagion",
        "--seat",
        "human",
        "--seed",
        0,
        "--set",
        "weeks=4",
        "--out",
        "a.replay",
        cwd=tmp_path,
        stdin=typed,
    )
    assert "Lockdown (0 to 4) [0]: " in done.stderr
    assert done.stderr.count("will not do") == 2
    assert "seed" not in done.stdout
    first, second = [event for event in spillover.load(tmp_path / "a.replay").events() if event.get("seat") == 0][:2]
    assert (first["lockdown"], first["borders"][0]["gate"], first["say"]) == (3, 2, "hello")
    assert (second["lockdown"], second["aid"]) == (3, [{"to": "Harborlea", "amount": 40}])


def test_a_person_whose_input_ends_gets_no_score(tmp_path):
    done = run("play", "contagion", "--seat", "human", "--json", cwd=tmp_path, stdin="1\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Seat 0 (human) cannot play: its input ended" in done.stderr


@pytest.mark.parametrize("seat", ["human", "stalls.py:decide"])
def test_ctrl_c_leaves_a_replay_of_the_turns_played(seat, tmp_path):
    (tmp_path / "stalls.py").write_text(
        "import time\ndef decide(view):\n time.sleep(600 * view['week'])\n return {'lockdown': 0, 'testing': 0}"
    )
    command = [*SPILLOVER, "play", "contagion", "--seat", seat, "--out", "a.replay"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment(),
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        process.stdin.write("\n" * 6)
        process.stdin.flush()
        next(line for line in process.stdout if line.startswith("Week 1"))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    episode = spillover.load(tmp_path / "a.replay")
    assert (episode.turn, episode.results()["reason"], episode.stop_cause) == (1, "deadline", "interrupted")
