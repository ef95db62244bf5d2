"""Whatever one seat does, the episode goes on, and each fallback is on record."""

import socket
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

import spillover
from spillover.registry import find_game
from spillover.server import line, remote
from tests.server.clients import CLIENTS, Contagion, Signals
from tests.server.tables import GAMES, SHORT, causes, dial, eventually, live_table, next_frame
from tests.support.model_server import ModelServer, Raw

each_game = pytest.mark.parametrize("game", GAMES)


def sound(game, say=""):
    bot = spillover.bot(game, find_game(game).fallback_bot)
    return lambda turn, view: bot(view) | {"say": say}


@each_game
def test_a_seat_that_never_connects_falls_back_without_holding_up_a_turn(tmp_path, game):
    with live_table(tmp_path, game, lobby=0.1, decision=1000) as table:
        episode = table.episode()
    assert causes(episode, 0) == ["disconnected"] * 4
    assert [player.absent for player in episode.players] == [True] + [False] * (episode.seats - 1)
    assert episode.results()["reason"] == "complete"
    assert len(table.notices.heard) == 4
    if game == "signals":
        assert episode.results()["deadSeats"] == [True, False, False, False]
        assert episode.results()["fallbackTurns"] == [4, 0, 0, 0]


@each_game
def test_a_seat_that_connects_late_plays_from_the_next_turn(tmp_path, game):
    with live_table(tmp_path, game, ["open", "open"], lobby=1) as table, CLIENTS[game](table.url(0)) as prompt:
        first = prompt.next_question()
        with CLIENTS[game](table.url(1)) as late:
            prompt.answer(1, sound(game)(*first))
            for _ in range(3):
                for client in (prompt, late):
                    turn, view = client.next_question()
                    client.answer(turn, sound(game)(turn, view))
            episode = table.episode()
    assert causes(episode, 1) == ["disconnected", "", "", ""]
    assert not episode.players[1].absent


@each_game
def test_a_seat_that_drops_and_returns_at_once_loses_nothing(tmp_path, game):
    with live_table(tmp_path, game) as table:
        with CLIENTS[game](table.url(0)) as client:
            question = client.next_question()
        with CLIENTS[game](table.url(0)) as client:
            client.answer(1, sound(game)(*question))
            client.play(sound(game))
        assert causes(table.episode(), 0) == [""] * 4


def test_a_seat_that_drops_for_a_turn_and_returns_is_not_dead(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "PROGRAM_GRACE", 0.05)
    with live_table(tmp_path, "signals", ["open", "open"]) as table, Signals(table.url(0)) as steady:
        with Signals(table.url(1)) as shaky:
            shaky.next_question()
        steady.next_question()
        eventually(lambda: table.notices.heard)
        with Signals(table.url(1)) as shaky:
            steady.answer(1, {})
            for _ in range(3):
                for client in (steady, shaky):
                    client.answer(client.next_question()[0], {})
            results = table.episode().results()
    assert (results["fallbackTurns"], results["deadSeats"]) == ([0, 1, 0, 0], [False] * 4)


def test_a_seat_that_drops_out_for_good_is_dead(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "PROGRAM_GRACE", 0.05)
    with live_table(tmp_path, "signals", decision=1000) as table:
        with Signals(table.url(0)) as client:
            client.answer(client.next_question()[0], {})
            client.next_question()
        episode = table.episode()
    assert causes(episode, 0) == ["", "disconnected", "disconnected", "disconnected"]
    assert episode.results()["deadSeats"] == [True, False, False, False]


def test_a_newer_connection_takes_the_seat_and_with_no_clock_is_asked_again(tmp_path):
    with live_table(tmp_path, "contagion", decision=float("inf")) as table, Contagion(table.url(0)) as old:
        old.next_question()
        with Contagion(table.url(0)) as new:
            assert old.next_question() is None
            assert old.socket.close_code == 4000
            new.play(sound("contagion"))
        assert causes(table.episode(), 0) == [""] * 4


@each_game
def test_a_late_answer_and_a_second_answer_count_for_nothing(tmp_path, game):
    with live_table(tmp_path, game, decision=1) as table, CLIENTS[game](table.url(0)) as client:
        missed = client.next_question()
        while question := client.next_question():
            with suppress(ConnectionClosed):
                client.answer(1, sound(game, "late")(*missed))
                client.answer(question[0], sound(game, "first")(*question))
                client.answer(question[0], sound(game, "second")(*question))
        episode = table.episode()
    assert causes(episode, 0) == ["timeout", "", "", ""]
    assert [turn[0].say for turn in episode.decisions] == ["", "first", "first", "first"]


@each_game
def test_garbage_is_dropped_and_the_seat_stays(tmp_path, game):
    with live_table(tmp_path, game) as table, CLIENTS[game](table.url(0)) as client:
        while question := client.next_question():
            for garbage in (
                "",
                "null",
                "{",
                "[" * 5000,
                '{"type": []}',
                "\0",
                b"",
                b"\x81",
                b"\x81\xff\xff{",
                b"\xff" * 99,
            ):
                client.socket.send(garbage)
            client.answer(question[0], sound(game)(*question))
        assert causes(table.episode(), 0) == [""] * 4


def test_a_seat_that_floods_is_cut_off_and_the_others_play_on(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "PROGRAM_GRACE", 0.05)
    with live_table(tmp_path, "contagion", ["open", "open"], decision=1000) as table:
        with Contagion(table.url(0)) as flooder, Contagion(table.url(1)) as steady:
            with suppress(ConnectionClosed):
                for _ in range(2000):
                    flooder.socket.send("{}")
            flooder.play(lambda turn, view: None)
            assert flooder.socket.close_code == 1008
            steady.play(sound("contagion"))
        episode = table.episode()
    assert (causes(episode, 0), causes(episode, 1)) == (["disconnected"] * 4, [""] * 4)


def test_a_quick_long_game_is_no_flood(tmp_path):
    config = {"turnTicks": 2, "maxTicks": 800, "demandEndTick": 800}
    with live_table(tmp_path, "signals", config=config) as table, Signals(table.url(0)) as client:
        client.play(lambda turn, view: client.socket.send(b"\x85") or {})
        assert causes(table.episode(), 0) == [""] * 400


def test_a_seat_that_stops_reading_is_cut_off_and_the_game_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(line, "LARGEST_BACKLOG", 50_000)
    monkeypatch.setattr(remote, "PROGRAM_GRACE", 0.05)
    config = {"turnTicks": 2, "maxTicks": 600, "demandEndTick": 600}
    with live_table(tmp_path, "signals", config=config, decision=0.005) as table, socket.socket() as narrow:
        table.listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", table.port))
        with dial(table.url(0), sock=narrow, max_queue=1):
            episode = table.episode()
    assert set(causes(episode, 0)) == {"timeout", "disconnected"}
    assert causes(episode, 0)[-1] == "disconnected"
    assert (episode.results()["reason"], episode.results()["deadSeats"][0]) == ("complete", True)


def test_a_models_outage_becomes_counted_fallbacks(tmp_path):
    with (
        ModelServer(lambda request: Raw(401, {"error": {"message": "no"}})) as server,
        live_table(tmp_path, "contagion", [server.model()]) as table,
    ):
        episode = table.episode()
    assert causes(episode, 0) == ["outage"] * 4
    assert len(table.notices.heard) == 4


@each_game
def test_the_deadline_ends_a_slow_game_with_a_replay_that_verifies(tmp_path, game):
    with live_table(tmp_path, game, last_turn_start=1.5) as table, CLIENTS[game](table.url(0)) as client:
        frames = client.play(lambda turn, view: time.sleep(1.5) or sound(game)(turn, view))
        episode = table.episode()
    assert (episode.turn, episode.results()["reason"]) == (1, "deadline")
    if game != "signals":
        assert [frame["type"] for frame in frames[-3:]] == ["state", "final", "state"]
        assert frames[-2]["reason"] == "deadline"


def test_ecos_is_forfeit_when_nobody_comes(tmp_path):
    with live_table(tmp_path, "ecos", fill="open", lobby=0.1) as table:
        results = table.episode().results()
    assert (results["reason"], results["scores"], results["win"]) == ("forfeit", [0.0] * 3, [True] * 3)


def test_one_seat_is_enough_for_ecos(tmp_path):
    with live_table(tmp_path, "ecos", fill="open", lobby=1) as table, CLIENTS["ecos"](table.url(2)) as client:
        client.play(sound("ecos"))
        assert table.episode().turn == SHORT["ecos"]["generations"]


def test_a_player_that_comes_after_the_end_is_told_so(tmp_path):
    with live_table(tmp_path, "contagion", lobby=0, linger=60) as table:
        eventually(table.replay.exists)
        with dial(table.url(0)) as late:
            assert next_frame(late, "final")["reason"] == "complete"
