"""`spillover serve`, run as its users run it."""

import json
import math
import re
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

import spillover
from spillover.cli import build_app
from spillover.cli.live import how_play_begins
from spillover.errors import InputError
from spillover.game import Clocks
from spillover.server.host import with_decision_time
from tests.server.clients import Contagion
from tests.server.solo.servers import Owner, saved_in
from tests.server.tables import PATIENCE, causes, dial, eventually, http, links_in, next_frame, running, socket_url
from tests.support.model_server import ModelServer, Says
from tests.support.paths import ROOT

EXAMPLE = ROOT / "examples" / "remote_player.py"
QUICK = ["--port", 0, "--set", "weeks=4", "--set", "turnDelayMs=0"]


def test_the_guides_player_and_a_joined_bot_play_a_served_game(tmp_path):
    seats = ["--seat", "open", "--seat", "human", "--fill", "sentinel"]
    with running("serve", "contagion", *QUICK, *seats, "--seed", 987654, "--json", cwd=tmp_path) as server:
        links = links_in(server.stderr)
        with running("join", links["Seat 1"], "--seat", "laggard") as guest:
            example = subprocess.run([sys.executable, EXAMPLE, socket_url(links["Seat 0"])], capture_output=True)
            assert guest.wait(PATIENCE) == 0
        printed, log = server.communicate(timeout=PATIENCE)
    episode = spillover.load(tmp_path / "contagion-standard-987654.replay")
    assert list(links) == ["Seat 0", "Seat 1", "Watch", "Watch, seeing all"]
    assert all(link.startswith("http://127.0.0.1:") for link in links.values())
    assert (server.returncode, json.loads(printed)) == (0, episode.results())
    assert (example.returncode, example.stdout.decode().strip()) == (0, f"My score: {episode.scores[0]}")
    assert causes(episode, 0) + causes(episode, 1) == [""] * 8
    assert "token" not in log
    assert "987654" not in log.partition("Week 4 of 4")[0]


def test_the_guide_shows_the_example_as_it_is():
    assert EXAMPLE.read_text() in (ROOT / "docs" / "guides" / "write-a-remote-player.md").read_text()


@pytest.mark.parametrize(("stop", "cause"), [(signal.SIGTERM, "terminated"), (signal.SIGINT, "interrupted")])
def test_a_signal_writes_what_was_played_and_tells_the_players(tmp_path, stop, cause):
    browser = {"BROWSER": f"{sys.executable} -c \"import sys; open('opened', 'w').write(sys.argv[1])\" %s"}
    with running("serve", "contagion", "--solo", *QUICK, "--out", "game.replay", cwd=tmp_path, env=browser) as server:
        link = links_in(server.stdout)["Seat 0"]
        with Contagion(socket_url(link)) as client:
            eventually((tmp_path / "opened").exists)
            client.answer(client.next_question()[0], {"lockdown": 1, "testing": 1})
            client.next_question()
            server.send_signal(stop)
            assert client.next_question() is None
        assert (server.wait(PATIENCE), server.stderr.read()) == (0, "")
    episode = spillover.load(tmp_path / "game.replay")
    assert (episode.turn, episode.stop_cause, client.frames[-2]["reason"]) == (1, cause, "deadline")
    assert (tmp_path / "opened").read_text() == link


def test_with_no_game_it_stays_up_until_ctrl_c_and_each_game_gets_a_file(tmp_path):
    with running("serve", "--port", 0, cwd=tmp_path, env={"BROWSER": "true"}) as server:
        owner = Owner(links_in(server.stdout)["Seat 0"])
        assert "No game has begun" in http.get(owner.site).text
        for game, variant in ("signals", "grid4x4"), ("contagion", "sprint"):
            owner.start(game, variant, "random")
            owner.play(game, "random")
        assert http.get(owner.link).status_code == 200
        server.send_signal(signal.SIGINT)
        printed, problems = server.communicate(timeout=PATIENCE)
    assert (server.returncode, "Traceback" in problems, printed.count("Replay: ")) == (0, False, 2)
    assert {(each.game, each.results()["reason"]) for each in saved_in(tmp_path)} == {
        ("signals", "complete"),
        ("contagion", "complete"),
    }


def test_a_model_that_the_command_named_plays_again_under_one_limit_of_cost(tmp_path):
    """A game costs 4 dollars, and the limit is 6."""
    seat = ["--seat", "openai:m", "-o", "price=0,10000", "-o", "max_tokens=100", "--max-cost", 6]
    with ModelServer(lambda request: Says('{"lockdown": 1, "testing": 1}', tokens=(1, 100))) as model:
        variables = model.variables() | {"BROWSER": "true"}
        with running("serve", "contagion", "--solo", *QUICK, *seat, cwd=tmp_path, env=variables) as server:
            owner = Owner(links_in(server.stdout)["Seat 0"])
            owner.play("contagion", "idle")
            owner.start("contagion", "fog", "as in the terminal")
            owner.play("contagion", "idle")
            assert (server.wait(PATIENCE), "limit of cost" in server.stderr.read()) == (1, True)
    assert sorted((each.turn, each.stop_cause) for each in saved_in(tmp_path)) == [(2, "cost limit"), (4, "")]


def test_a_solo_server_takes_the_games_clocks_with_timed_and_exits_after_its_game_with_out(tmp_path):
    flags = "--solo", "--timed", "--out", "a"
    with running("serve", "contagion", *QUICK, *flags, cwd=tmp_path, env={"BROWSER": "true"}) as server:
        owner = Owner(links_in(server.stdout)["Seat 0"])
        assert http.get(f"{owner.site}/rules").json()["secondsToDecide"] == 35
        owner.play("contagion", "idle")
        assert server.wait(PATIENCE) == 0
    assert spillover.load(tmp_path / "a").turn == 4


@pytest.mark.parametrize(
    ("flags", "variables", "problem"),
    [
        ([], {}, r"Port \d+ is in use on 127.0.0.1"),
        (["--timed", "--clock", "off"], {}, "Give one of the two"),
        ([], {"COGAME_LOAD_REPLAY_URI": "a.replay"}, "spillover view"),
    ],
)
def test_what_serve_cannot_do_is_refused_and_leaves_no_file(in_an_empty_folder, flags, variables, problem):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["serve", "contagion", "--port", str(taken.getsockname()[1]), *flags]
        with pytest.raises(InputError, match=problem):
            CliRunner().invoke(build_app(), arguments, env=variables, catch_exceptions=False)
    assert list(in_an_empty_folder.iterdir()) == []


def test_the_terminal_gives_a_stretched_lobby_in_whole_seconds():
    stretched = with_decision_time(Clocks(decision=35, last_turn_start=720, lobby=180), 120)
    assert "or in 618 s." in how_play_begins(stretched)


def test_one_option_lengthens_or_removes_every_clock():
    own = Clocks(decision=10, last_turn_start=600, lobby=100, shortest_turn=6)
    assert with_decision_time(own, 30) == Clocks(decision=30, last_turn_start=1800, lobby=300, shortest_turn=6)
    assert with_decision_time(own, 2) == Clocks(decision=2, last_turn_start=600, lobby=100, shortest_turn=6)
    assert with_decision_time(own, math.inf) == Clocks(decision=math.inf, last_turn_start=math.inf, lobby=math.inf)


class Storage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(json.dumps(self.server.config).encode("utf-8-sig"))

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.stored.append((self.command, self.path, self.headers["User-Agent"], body))
        self.answer(b"")

    do_POST = do_PUT

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def test_a_hosted_game_reads_and_writes_over_http_and_waits_to_be_watched(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Storage) as storage:
        threading.Thread(target=storage.serve_forever, args=(0.01,), daemon=True).start()
        tokens, site = [f"secret-{seat}" for seat in range(6)], f"http://127.0.0.1:{storage.server_port}"
        storage.stored = []
        storage.config = {"tokens": tokens, "weeks": 1, "turnDelayMs": 0, "player_connect_timeout_seconds": 0, "x": 1}
        variables = {
            "COGAME_HOST": "127.0.0.1",
            "COGAME_PORT": 0,
            "COGAME_CONFIG_URI": f"{site}/config",
            "COGAME_SAVE_REPLAY_URI": f"{site}/replay",
            "COGAME_RESULTS_URI": f"{site}/results",
            "COGAME_RESULTS_METHOD": "POST",
            "COGAME_EVENTS_URI": (tmp_path / "all events.json").as_uri(),
            "COWORLD_TIMEOUT_SECONDS": 300,
        }
        with running("serve", "contagion", cwd=tmp_path, env=variables) as server:
            port = re.search(r"port (\d+)", server.stdout.readline())[1]
            eventually(lambda: len(storage.stored) == 2)
            with pytest.raises(subprocess.TimeoutExpired):
                server.wait(1)
            with dial(f"ws://127.0.0.1:{port}/global") as probe:
                next_frame(probe, "table", phase="over")
                with pytest.raises(TimeoutError):  # it stays open, for the probe's ping
                    probe.recv(0.5)
                assert probe.ping().wait(PATIENCE)
            log = "".join(server.communicate(timeout=PATIENCE))
        storage.shutdown()
    replay, results = storage.stored
    assert (replay[:3], results[:3]) == (("PUT", "/replay", "spillover"), ("POST", "/results", "spillover"))
    (tmp_path / "replay").write_bytes(replay[3])
    episode = spillover.load(tmp_path / "replay")
    assert (server.returncode, json.loads(results[3]), episode.turn) == (0, episode.results(), 4)
    assert (episode.config["announceVariant"], episode.config["episodeTimeoutSeconds"]) == (True, 300)
    events = [*map(json.loads, (tmp_path / "all events.json").read_text().splitlines())]
    assert events == [{"tick": event.get("week", 0)} | event for event in episode.events()]
    assert "secret-" not in log + replay[3].decode("latin-1")
