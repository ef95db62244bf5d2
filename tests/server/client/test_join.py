"""`spillover join`, at our tables and at ones that behave as the originals' do."""

import asyncio
import json
import socket
import struct
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
import pytest
from websockets.sync.server import serve

import spillover
from spillover.errors import InputError, InvalidReplyError, SpilloverError
from spillover.games import find_game
from spillover.server import remote_seat
from spillover.server.client import session
from spillover.server.client.hosted import hosted_choice
from spillover.server.client.player import PlayerChoice
from spillover.server.client.session import Session
from tests.server.tables import AGES, GAMES, SHORT, causes, dial, live_table, next_frame, skipping_time
from tests.support import command
from tests.support.model_server import ModelServer, playing

OTHER_BOT = {"contagion": "laggard", "signals": "fixedcycle", "ecos": "opportunist"}


def visit(url, choice, patience=5):
    """Join in this process. Returns what the user would have been told."""
    notices = []
    entrant_for = hosted_choice if choice is None else lambda game: PlayerChoice(choice)
    asyncio.run(Session(url, entrant_for, notices.append, patience).play(None))
    return notices


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_that_joins_plays_as_it_would_locally(tmp_path, game):
    with live_table(tmp_path, game) as table:
        assert visit(table.link(0), OTHER_BOT[game]) == []
        episode = table.episode()
    assert episode.hashes == spillover.play(game, seats=[OTHER_BOT[game]], seed=5, config=SHORT[game]).hashes
    assert causes(episode, 0) == [""] * episode.turn


@pytest.mark.parametrize("game", ["contagion", "ecos"])
def test_a_model_is_retried_on_the_players_side_and_then_falls_back_in_time(tmp_path, game):
    sound = playing(game, find_game(game).fallback_bot)
    script = iter([lambda request: {"say": "no dials"}, sound, *[lambda request: "prose"] * 2, sound, sound])
    with ModelServer(lambda request: next(script)(request)) as server, live_table(tmp_path, game) as table:
        notices = visit(table.url(0), server.model())
        episode = table.episode()
    assert causes(episode, 0) == ["", "parse_error", "", ""]
    assert [request.is_retry for request in server.received] == [False, True, False, True, False, False]
    assert server.received[0].system == spillover.briefing(game, config=SHORT[game]).strip()
    assert "fallback bot" in notices[-1]


def test_a_slow_model_is_replaced_before_the_games_clock_runs_out(tmp_path):
    delays = iter([199.1, 0, 0, 0])
    with (
        skipping_time(threading.current_thread()) as skip,
        ModelServer(lambda request: skip(next(delays)) or {"orders": []}) as server,
        live_table(tmp_path, "signals", decision=200) as table,
    ):
        visit(table.url(0), model := server.model())
        episode = table.episode()
    assert causes(episode, 0) == ["timeout", "", "", ""]
    assert any("its own fallback" in notice for notice in table.notices.heard)
    assert (episode.results()["names"][0], episode.results()["policyKinds"][0]) == (model.model, "llm")


def test_code_may_reply_with_numpy_numbers_and_what_is_not_json_falls_back(tmp_path):
    extras = iter([{}, {"x": object()}, {"notes": "x" * 100_000}, {"x": float("nan")}])
    with live_table(tmp_path, "contagion") as table:
        visit(table.url(0), lambda view: {"lockdown": np.int64(2), "testing": np.float32(1)} | next(extras))
        assert causes(table.episode(), 0) == ["", *["parse_error"] * 3]


@contextmanager
def relay_to(port):
    """A port that passes bytes on, and a function that breaks its connections."""
    pairs = []

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                pairs.append(pair := (listener.accept()[0], socket.create_connection(("127.0.0.1", port))))
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    def cut():
        for end in [end for pair in pairs for end in pair]:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1], cut
        cut()


@pytest.mark.parametrize("game", GAMES)
def test_it_reconnects_and_still_answers_the_open_turn(tmp_path, game, monkeypatch):
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", AGES)
    asked = []

    def player(view):
        asked.append(view)
        if len(asked) == 2:
            cut()
        return spillover.bot(game, find_game(game).fallback_bot)(view)

    with live_table(tmp_path, game) as table, relay_to(table.port) as (port, cut):
        notices = visit(table.url(0).replace(f":{table.port}/", f":{port}/"), player)
        assert causes(table.episode(), 0) == [""] * 4
    assert (notices, len(asked)) == (["The connection broke, and is made again."], 4)


def test_it_gives_way_to_a_newer_connection(tmp_path):
    def player(view):
        with dial(table.url(0)) as newer:
            next_frame(newer, "welcome")

    with live_table(tmp_path, "contagion") as table, pytest.raises(SpilloverError, match="newer connection"):
        visit(table.url(0), player)


def test_bad_links_and_seats_are_clear_errors_that_do_not_quote_the_token(tmp_path):
    with live_table(tmp_path, "contagion") as table:
        with pytest.raises(InputError, match=r"refuses this link \(HTTP 401\)") as refused:
            visit(table.url(0) + "x", "laggard")
        with pytest.raises(InputError, match="Did you mean 'laggard'"):
            visit(table.url(0), "lagard")
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        with pytest.raises(SpilloverError, match="No table answers") as gone:
            visit(table.url(0).replace(f":{table.port}/", f":{unlistened.getsockname()[1]}/"), "laggard", patience=0)
    assert table.tokens.seats[0] not in f"{refused.value}{gone.value}"
    with pytest.raises(InputError, match="Give a seat's link"):
        visit("127.0.0.1:8080", "laggard")


@contextmanager
def original(frames, answers):
    """A server that has no `/rules`. It sends these frames, reads that many, and vanishes without a word."""
    heard = []

    def converse(connection):
        for frame in frames:
            connection.send(frame if isinstance(frame, bytes) else json.dumps(frame))
        heard.extend(connection.recv(60) for _ in range(answers))
        server.socket.shutdown(socket.SHUT_RDWR)

    def only_player(connection, request):
        return None if request.path.startswith("/player?") else connection.respond(404, "Not found")

    with serve(converse, "127.0.0.1", 0, process_request=only_player) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/player?slot=0&token=t", heard


def test_it_knows_an_originals_game_by_its_first_frame(monkeypatch):
    monkeypatch.setattr(session, "SECONDS_TO_RETURN", 0)
    views = {game: spillover.Episode(game, seed=1, config=SHORT[game]).view(0) for game in GAMES}
    replies = {game: spillover.bot(game, OTHER_BOT[game])(views[game]) for game in GAMES}

    turn = {"type": "turn", "week": 0, "view": views["contagion"]}
    with original([{"type": "welcome", "protocol": "contagion.player.v3"}, turn], 1) as (url, heard):
        visit(url, "laggard")
    assert json.loads(heard[0]) == {"type": "decision", "week": 0, "action": replies["contagion"], "source": "scripted"}

    turn = {"type": "decision", "generation": 1, "timeout_ms": 25000, "view": views["ecos"]}
    with original([{"type": "welcome", "protocol": "ecos.player.v2"}, turn], 1) as (url, heard):
        visit(url, "opportunist")
    envelope = {"type": "action", "generation": 1, "source": "scripted", "latency_ms": 0}
    assert json.loads(heard[0]) == replies["ecos"] | envelope

    turn = {"type": "decision", "turn": 1, "deadline_ms": 14000, "observation": views["signals"]}
    with original([b"\x01\xfa\x0f and a spectator's state", turn], 2) as (url, heard):
        visit(url, "fixedcycle")
    assert all(
        struct.unpack_from("<BH", packet) == (0x81, len(packet) - 3) and packet[3:].isascii() for packet in heard
    )
    registration, action = (json.loads(packet[3:]) for packet in heard)
    assert (registration["type"], registration["kind"], registration["scripted"]) == (
        "register",
        "scripted",
        "fixedcycle",
    )
    assert (action["type"], action["turn"], action["action"]) == ("action", 1, replies["signals"])


def test_a_game_with_no_dialect_is_served_and_joined_in_the_plain_one(tmp_path, monkeypatch):
    def read_reply(match, seat, reply):
        if "say" in reply and not reply["say"]:
            return contagion.read_reply(match, seat, reply)
        raise InvalidReplyError("Say nothing.")

    contagion = find_game("contagion")
    bare = replace(contagion, package="spillover.server", read_reply=read_reply)
    monkeypatch.setattr(session, "find_game", lambda name: bare)
    script = iter(["hello", "", "hello", "again", "", ""])
    with (
        ModelServer(lambda request: {"lockdown": 1, "testing": 1, "say": next(script)}) as server,
        live_table(tmp_path, bare) as table,
    ):
        visit(table.url(0), server.model())
        assert causes(table.episode(), 0) == ["", "parse_error", "", ""]
    assert "Say nothing." in server.received[1].prompt


@pytest.mark.parametrize(
    ("game", "variables", "choice", "because"),
    [
        ("contagion", {"PLAYER_SCRIPTED": " Leaky ", "PLAYER_PROMPT": "x"}, "laggard", ""),
        ("contagion", {"PLAYER_PROMPT": "x"}, "sentinel", "no_credentials"),
        ("ecos", {"PLAYER_SCRIPTED": "greedy"}, "opportunist", ""),
        ("ecos", {"PLAYER_SCRIPTED": "TRUE"}, "steward", ""),
        ("signals", {}, "greedy", ""),
        ("signals", {"PLAYER_SCRIPTED": "fixedcycle", "PLAYER_PROMPT": "x"}, "greedy", "no_credentials"),
    ],
)
def test_the_player_variables_choose_a_bot_as_the_originals_do(monkeypatch, game, variables, choice, because):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert hosted_choice(find_game(game)) == PlayerChoice(choice, stands_in_because=because)


def test_a_player_with_no_credentials_has_every_move_counted_as_a_fallback(tmp_path):
    with live_table(tmp_path, "ecos") as table:
        visit(table.url(0), None)
        assert causes(table.episode(), 0) == ["no_credentials"] * 4


@pytest.mark.slow
def test_with_no_arguments_the_command_plays_through_the_hosted_proxy(tmp_path):
    with ModelServer(playing("signals", "greedy")) as proxy, live_table(tmp_path, "signals") as table:
        variables = {
            "COWORLD_PLAYER_WS_URL": table.url(0),
            "COWORLD_LLM_ENDPOINT": proxy.url("anthropic"),
            "COWORLD_LLM_MODEL": "anthropic/claude-haiku-4.5",
            "ANTHROPIC_API_KEY": "a-key-that-is-not-for-the-proxy",
            "PLAYER_PROMPT": "Favour the avenues.",
            "PLAYER_POLICY_LABEL": "avenues",
            "PLAYER_MAX_OUTPUT_TOKENS": 900,
            "PLAYER_MODEL_SPACING_MS": 10,
        }
        joined = command.run("join", env=variables)
        results = table.episode().results()
    assert (joined.returncode, "Decisions: 4. Fallbacks: 0." in joined.stdout) == (0, True), joined.stderr
    assert (results["names"][0], results["llmTurns"][0]) == ("avenues", 4)
    request = proxy.received[0]
    assert (request.body["model"], request.body["max_tokens"]) == ("anthropic/claude-haiku-4.5", 900)
    assert request.system.endswith("Favour the avenues.")
    assert "a-key-that" not in str(request.headers)
    assert table.tokens.seats[0] not in joined.stdout + joined.stderr
