"""Whatever one seat does, the episode goes on, and each fallback is on record."""

import socket
from contextlib import suppress
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

import spillover
from spillover.games import find_game
from spillover.server import connection, remote_seat
from tests.server.clients import CLIENTS, Contagion, Signals
from tests.server.tables import AGES, GAMES, SHORT, causes, dial, eventually, live_table, next_frame
from tests.support.model_server import ModelServer, Raw

each_game = pytest.mark.parametrize("game", GAMES)


def sound(game, say=""):
    bot = spillover.bot(game, find_game(game).fallback_bot)
    return lambda turn, view: bot(view) | {"say": say}


@each_game
def test_a_seat_that_never_connects_falls_back_without_holding_up_a_turn(tmp_path, game):
    with live_table(tmp_path, game, lobby=0.1) as table:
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
    with live_table(tmp_path, game, ["open", "open"]) as table, CLIENTS[game](table.url(0)) as prompt:
        table.close_the_lobby()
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
def test_a_seat_that_drops_and_returns_at_once_loses_nothing(tmp_path, game, monkeypatch):
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", AGES)
    with live_table(tmp_path, game) as table:
        with CLIENTS[game](table.url(0)) as client:
            question = client.next_question()
        with CLIENTS[game](table.url(0)) as client:
            client.answer(1, sound(game)(*question))
            client.play(sound(game))
        assert causes(table.episode(), 0) == [""] * 4


def test_a_seat_that_drops_for_a_turn_and_returns_is_not_dead(tmp_path, monkeypatch):
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", 0.05)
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
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", 0.05)
    with live_table(tmp_path, "signals") as table:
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
    with live_table(tmp_path, game) as table, CLIENTS[game](table.url(0)) as client:
        missed = client.next_question()
        table.run_out_the_clock(1, undecided=1)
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


@pytest.mark.parametrize("game", ["contagion", "ecos"])
def test_the_host_is_told_once_a_turn_why_a_reply_was_dropped(tmp_path, game):
    with live_table(tmp_path, game) as table, CLIENTS[game](table.url(0)) as client:
        client.next_question()
        for _ in range(3):
            client.answer(1, {"say": "no dials"})
        client.answer(1, sound(game)(1, client.frames[-1]["view"]))
        client.play(sound(game))
        assert causes(table.episode(), 0) == [""] * 4
    (notice,) = table.notices.heard
    assert notice.startswith("Turn 1, seat 0")
    assert ("lockdown" if game == "contagion" else "birth_threshold") in notice


def test_a_number_too_long_to_write_is_garbage_too(tmp_path):
    with live_table(tmp_path, "contagion") as table, Contagion(table.url(0)) as client:
        question = client.next_question()
        client.socket.send('{"type": "decision", "week": 0, "action": {"lockdown": 0x' + "f" * 5000 + "}}")
        client.answer(1, sound("contagion")(*question))
        client.play(sound("contagion"))
        assert causes(table.episode(), 0) == [""] * 4


def test_a_program_that_takes_over_from_a_page_is_not_recorded_as_a_person(tmp_path):
    with live_table(tmp_path, "contagion", decision=float("inf")) as table, dial(table.url(0)) as page:
        page.send('{"type": "page"}')
        next_frame(page, "table")
        with Contagion(table.url(0)) as program:
            program.play(sound("contagion"))
        assert table.episode().players[0].kind == "remote"


def test_a_seat_that_floods_is_cut_off_and_the_others_play_on(tmp_path, monkeypatch):
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", 0.05)
    with live_table(tmp_path, "contagion", ["open", "open"]) as table:
        with Contagion(table.url(0)) as flooder, Contagion(table.url(1)) as steady:
            with suppress(ConnectionClosed):
                for _ in range(2000):
                    flooder.socket.send("{}")
            flooder.play(lambda turn, view: None)
            assert flooder.socket.close_code == 1008
            steady.play(sound("contagion"))
        episode = table.episode()
    assert (causes(episode, 0), causes(episode, 1)) == (["disconnected"] * 4, [""] * 4)


def test_a_quick_long_game_is_no_flood(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "FRAMES_AT_ONCE", 10)
    monkeypatch.setattr(connection, "FRAMES_A_SECOND", 0)
    config = {"turnTicks": 2, "maxTicks": 60, "seed": 5}
    with live_table(tmp_path, "signals", config=config) as table, Signals(table.url(0)) as client:
        client.play(lambda turn, view: client.socket.send(b"\x85") or {})
        assert causes(table.episode(), 0) == [""] * 30


def test_quick_remote_turns_share_a_save_and_a_slow_one_is_saved_at_once(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("spillover.referee.files.time", clock)
    with live_table(tmp_path, "contagion") as table, Contagion(table.url(0)) as client:
        question, saved = client.next_question(), []
        for now in 0.5, 2, 2.5:
            clock.monotonic = lambda now=now: now
            client.answer(question[0], sound("contagion")(*question))
            question = client.next_question()
            saved.append(spillover.load(table.replay).turn if table.replay.exists() else 0)
    assert saved == [0, 2, 2]


def test_a_seat_that_stops_reading_is_cut_off_and_the_game_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_BACKLOG", 20_000)
    monkeypatch.setattr(remote_seat, "PROGRAM_GRACE", 0.05)
    config = {"turnTicks": 2, "maxTicks": 200, "seed": 5}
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
    with live_table(tmp_path, game, last_turn_start=AGES / 2) as table, CLIENTS[game](table.url(0)) as client:
        question = client.next_question()
        table.skip(AGES / 2)
        client.answer(1, sound(game)(*question))
        frames = client.play(sound(game))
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
    with live_table(tmp_path, "ecos", fill="open") as table, CLIENTS["ecos"](table.url(2)) as client:
        table.close_the_lobby()
        client.play(sound("ecos"))
        assert table.episode().turn == SHORT["ecos"]["generations"]


def test_a_player_that_comes_after_the_end_is_told_so(tmp_path):
    with live_table(tmp_path, "contagion", lobby=0, linger=60) as table:
        eventually(lambda: table.replay.exists() and spillover.load(table.replay).done)
        with dial(table.url(0)) as late:
            assert next_frame(late, "final")["reason"] == "complete"
