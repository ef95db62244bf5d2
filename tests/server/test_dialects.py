"""The originals' wire protocols, as a player that shares no code with the server meets them."""

import json
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spillover
from spillover.dialect import Dialect, dialect_of
from spillover.games import find_game
from tests.server.clients import CLIENTS, Contagion, Ecos, Signals
from tests.server.tables import AGES, GAMES, PATIENCE, causes, live_table
from tests.support import conformance


def play_recorded(tmp_path, game, case, config):
    """Every seat sends its recorded replies. Returns the episode and each seat's frames."""

    def recorded(seat, turn, view):
        if views := case["turns"][turn - 1].get("views"):
            assert view == views[seat]
        reply = case["turns"][turn - 1]["replies"][seat]
        return "no object" if reply is None and game == "signals" else reply

    with live_table(tmp_path, game, fill="open", config=config) as table, ExitStack() as stack:
        clients = []
        for seat, kind in enumerate(case["seats"]):
            clients.append(stack.enter_context(CLIENTS[game](table.url(seat))))
            if game == "signals":
                clients[-1].register("prompt" if kind == "given" else "scripted", kind)
        threads = stack.enter_context(ThreadPoolExecutor(len(clients)))
        playing = [threads.submit(client.play, partial(recorded, seat)) for seat, client in enumerate(clients)]
        if game != "signals":  # where a first answer is final, and none is waited for
            for turn, missing in silences(game, case, config):
                table.run_out_the_clock(turn, missing)
        frames = [player.result() for player in playing]
        return table.episode(), frames


def silences(game, case, config):
    """The turns in which some seats send nothing valid, each with their number."""
    episode = spillover.Episode(game, config=config)
    for turn in case["turns"]:
        episode.step(turn["replies"])
        if missing := sum(decision.source == "fallback" for decision in episode.decisions[-1]):
            yield episode.turn, missing


def episode_with_views(game):
    """Of those that run to their end, the one with the fewest silences."""
    cases = conformance.lines(f"{game}/episodes.jsonl.gz")
    fitting = [
        case
        for case in cases
        if case["results"]["reason"] == "complete" and "views" in case["turns"][0] and "given" in case["seats"]
        if "dead" not in case
    ]
    return min(fitting, key=lambda case: sum(None in turn["replies"] for turn in case["turns"]))


@conformance.needs_data
def test_contagion_plays_a_conformance_episode_frame_for_frame(tmp_path):
    case = episode_with_views("contagion")
    episode, frames = play_recorded(tmp_path, "contagion", case, case["config"] | {"announceVariant": True})
    results, weeks = case["results"], len(case["turns"])
    assert episode.results() == results
    for seat, (welcome, *rest) in enumerate(frames):
        view = case["finalViews"][seat]
        assert welcome == {
            "type": "welcome",
            "protocol": "contagion.player.v3",
            "slot": seat,
            "name": view["region"],
            "pos": view["pos"],
            "neighbours": [gate["to"] for gate in view["own"]["gates"]],
            "weeks": weeks,
        }
        each_week = ["turn", "state", "decision_result"]
        assert [frame["type"] for frame in rest] == ["state", *each_week * weeks, "final", "state"]
        assert [(frame["week"], frame["accepted"]) for frame in rest if frame["type"] == "decision_result"] == [
            (week, case["seats"][seat] != "given" or not turn["applied"][seat]["scripted"])
            for week, turn in enumerate(case["turns"])
        ]
        shared = {key: results[key] for key in ("scores", "gdp", "deaths", "regions", "weeks", "reason")}
        assert rest[-2] == {"type": "final", "done": True, **shared, "names": results["regions"], "slot": seat}
        assert rest[-1] == {"type": "state", **view, "slot": seat, "name": view["region"], "started": True}


@conformance.needs_data
def test_ecos_plays_a_conformance_episode_frame_for_frame(tmp_path):
    case = episode_with_views("ecos")
    episode, frames = play_recorded(tmp_path, "ecos", case, case["config"])
    results, aliases = case["results"], ["Sedge", "Bramble", "Quill"]
    assert episode.results() == results
    for seat, (welcome, *rest) in enumerate(frames):
        view = case["finalViews"][seat]
        same = ("protocol", "slot", "name", "role", "generations", "ticksPerGeneration")
        assert welcome == {"type": "welcome", **{key: view[key] for key in same}}
        assert [frame["type"] for frame in rest] == [
            "state",
            *["decision", "state"] * len(case["turns"]),
            "final",
            "state",
        ]
        assert rest[1] == {
            "type": "decision",
            "protocol": "ecos.player.v2",
            "prompt_config": {"promptVariant": "canonical", "promptSeed": 0},
            "generation": 1,
            "timeout_ms": 1000 * AGES,
            "view": case["turns"][0]["views"][seat],
        }
        shared = {key: results[key] for key in ("scores", "roles", "generations", "reason", "ending")}
        assert rest[-2:] == [{"type": "final", "done": True, **shared, "names": aliases, "slot": seat}, view]


@conformance.needs_data
def test_signals_plays_a_conformance_episode_frame_for_frame(tmp_path):
    case = episode_with_views("signals")
    episode, frames = play_recorded(tmp_path, "signals", case, case["config"])
    assert episode.results() == case["results"]
    assert episode.hashes == [value for turn in case["turns"] for value in turn["hashes"]]
    for seat, heard in enumerate(frames):
        questions = [index for index, frame in enumerate(heard) if isinstance(frame, dict)]
        assert heard[questions[0]] == {
            "protocol": "signals.player.v2",
            "type": "decision",
            "turn": 1,
            "deadline_ms": 1000 * AGES,
            "observation": case["turns"][0]["views"][seat],
        }
        assert len(questions) == len(case["turns"])
        assert all(isinstance(heard[index + 1], bytes) for index in questions)


def test_a_question_gives_the_whole_clock_to_the_millisecond(tmp_path):
    with live_table(tmp_path, "signals", decision=123.456) as table, Signals(table.url(0)) as client:
        client.next_question()
    assert client.frames[-1]["deadline_ms"] == 123_456


def test_signals_heartbeats_fill_the_lobby_and_hold_nothing_private(tmp_path):
    with live_table(tmp_path, "signals", ["open", "open"]) as table, Signals(table.url(0)) as client:
        beats = [client.socket.recv(PATIENCE) for _ in range(5)]
    for beat in beats:
        assert struct.unpack_from("<BHHHI", beat) == (1, 4090, 1, 1, 6)
        assert beat[11:17] == bytes([4, 3 << 2, 0, 0, 0, 0])  # Snappy: the length, a literal's tag, a blank pixel
        assert struct.unpack_from("<H", beat, 17) == (len(beat) - 19,)
        assert json.loads(beat[19:]) == {"turn": 0, "tick": 0, "throughput": 0, "done": False}


def test_signals_keeps_the_first_label_and_the_first_action(tmp_path):
    with live_table(tmp_path, "signals") as table, Signals(table.url(0)) as client:
        client.register("prompt", "première " * 10)
        client.register("prompt", "second")
        client.socket.send(json.dumps({"type": "action", "turn": client.next_question()[0], "action": {"say": "bare"}}))
        client.socket.send(b"".join(client.packet(type="action", turn=1, action={"say": say}) for say in "AB"))
        client.answer(client.next_question()[0], ["not an object"])
        client.answer(client.next_question()[0], {"say": "own"}, source="fallback", cause="throttled", latency_ms=812)
        client.answer(client.next_question()[0], {}, source="fallback", cause=7, latency_ms=10**30)
        episode = table.episode()
    results = episode.results()
    assert (results["names"][0], results["policyKinds"][0]) == (("première " * 10)[:64], "llm")
    assert (results["llmTurns"][0], results["fallbackTurns"][0]) == (1, 3)
    assert [turn[0].say for turn in episode.decisions] == ["A", "", "own", ""]
    assert causes(episode, 0) == ["", "parse_error", "throttled", "player_fallback"]
    assert episode.decisions[2][0].latency_ms == 812


def test_contagion_drops_a_bad_frame_and_takes_the_next_good_one(tmp_path):
    with live_table(tmp_path, "contagion") as table, Contagion(table.url(0)) as client:
        client.next_question()
        client.answer(1, {"lockdown": 9, "testing": 0})
        client.answer(1, '{"lockdown": 1, "testing": 0}')
        client.answer(2, {"lockdown": 2, "testing": 0})
        client.socket.send('{"type": "decision", "week": false, "action": {"lockdown": 3, "testing": 0}}')
        client.socket.send('{"type": "decision", "week": 0, "action": {"lockdown": 4, "testing": 0,}, /* loose */}')
        while question := client.next_question():
            client.answer(question[0], {"lockdown": 0, "testing": 0}, source="scripted")
        episode = table.episode()
    assert episode.view(0)["history"][1]["lockdown"] == 4
    assert [turn[0].source for turn in episode.decisions] == ["player", "bot", "bot", "bot"]


def test_ecos_records_the_source_as_claimed_and_drops_an_unknown_one(tmp_path):
    steward = spillover.bot("ecos", "steward")
    with live_table(tmp_path, "ecos") as table, Ecos(table.url(0)) as client:
        for source in ("llm", "scripted", "fallback", "llm"):
            turn, view = client.next_question()
            client.answer(turn, steward(view) | {"say": "dropped"}, source="retry")
            client.answer(turn, steward(view) | {"say": source}, source=source)
        episode = table.episode()
    doctrines = [event for event in episode.events() if event["k"] == "doctrine" and event["seat"] == 0]
    assert [(event["source"], event["say"]) for event in doctrines] == [
        (source, source) for source in ("llm", "scripted", "fallback", "llm")
    ]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
KEYS = ("turn", "week", "generation", "action", "reply", "source", "cause", "latency_ms", "kind", "policy", "scripted")
MESSAGES = st.fixed_dictionaries(
    {"type": st.sampled_from(["decision", "action", "register", "reply"])},
    optional=dict.fromkeys(KEYS, st.sampled_from([1, "fallback", "scripted"]) | ANY_JSON),
)


@pytest.mark.parametrize("game", GAMES)
@given(message=MESSAGES, noise=st.binary())
def test_no_frame_makes_a_dialect_raise(game, message, noise):
    for dialect in (dialect_of(find_game(game)), Dialect(find_game(game))):
        packet = Signals.packet(**message)
        for frame in (json.dumps(message), packet, packet[:-3], noise, noise.decode("latin-1"), "[" * 9999, "9" * 9999):
            assert isinstance(dialect.read_player(frame), list)


@pytest.mark.parametrize(
    ("game", "config"),
    [
        ("contagion", {"weeks": 7}),
        ("signals", {"turnTicks": 5, "maxTicks": 99, "ewLinkCells": 9, "greenCap": 3, "parThroughput": 7}),
        ("ecos", {"generations": 3, "fieldW": 640, "capGrazers": 99, "grassGain": 8, "roleOffset": 0}),
    ],
)
def test_a_player_reads_the_settings_that_a_view_gives_away(game, config):
    rules, episode = find_game(game), spillover.Episode(game, config=config)
    read = rules.config.loosely(dialect_of(rules).settings_in(episode.view(0))).resolved()
    assert {key: read[key] for key in config if key != "roleOffset"}.items() <= config.items()
