"""Signals against the original engine's data."""

import gzip
import json
from dataclasses import replace

import pytest

import spillover
from spillover.episode import episode_of, match_of
from spillover.games.signals import GAME
from spillover.games.signals import constants as c
from spillover.games.signals.city import JUNCTION_NAMES, OWNED
from spillover.games.signals.records import Action
from spillover.match import Player
from tests.games.signals.unpacking import totals, trace_line
from tests.support.conformance import cases, files, lines, needs_data

# Seat 0 registered but never answered. The original calls only unregistered seats dead.
DEAD_BY_OUR_RULE = {"fallbacks": [True, False, False, False]}


def start(case):
    return spillover.Episode("signals", config=case["config"])


def with_its_players(episode, case):
    match = match_of(episode)
    players = [
        Player(match.config.players[seat], "remote", absent=True)
        if seat in case.get("dead", ())
        else Player(name, "model" if name == "given" else "bot")
        for seat, name in enumerate(case["seats"])
    ]
    return episode_of(GAME, replace(match, players=tuple(players)))


def assert_same_json(ours, theirs):
    assert ours == theirs
    assert json.dumps(ours) == json.dumps(theirs), "the keys are in another order, or a type differs"


@pytest.mark.parametrize("case", cases("signals/episodes.jsonl.gz"))
def test_an_episode_matches_the_original(case):
    episode, hashes = start(case), []
    assert_same_json(episode.config, case["config"])
    for turn in case["turns"]:
        for seat, view in enumerate(turn.get("views", ())):
            assert_same_json(episode.view(seat), view)
        for seat, name in enumerate(case["seats"]):
            if name != "given":
                assert_same_json(spillover.bot("signals", name)(episode.view(seat)), turn["replies"][seat])
        episode.step(turn["replies"])
        hashes += turn["hashes"]
        assert totals(match_of(episode).state) == turn["state"]
        assert episode.hashes == hashes
    if "stop" in case:
        episode.stop()
    expected = case["results"] | {"deadSeats": DEAD_BY_OUR_RULE.get(case["name"], case["results"]["deadSeats"])}
    assert_same_json(with_its_players(episode, case).results(), expected)


@needs_data
@pytest.mark.parametrize("name", ["mix", "short"])
def test_every_car_link_signal_and_event_matches_the_trace(name):
    case = next(case for case in lines("signals/episodes.jsonl.gz") if case["name"] == name)
    trace = [line for line in lines("signals/trace.jsonl.gz") if line["episode"] == name]
    episode = start(case)
    for turn in case["turns"]:
        episode.step(turn["replies"])
    for (state, _), line in zip(match_of(episode).ticks(), trace, strict=True):
        assert trace_line(state) == {key: value for key, value in line.items() if key not in ("episode", "events")}
    events = [event for line in trace for event in line["events"]]
    summary = {"type": "summary", "ticks": len(trace), "events": len(events), "gameVersion": "1"}
    assert_same_json(episode.events(), [*events, summary])


def verdict(*orders, say="", rejected=0):
    keys = "at", "verb", "phase", "delay", "repaired"
    orders = [dict(zip(keys, order, strict=True)) for order in orders]
    return {"orders": orders, "say": say, "notes": "", "rejected": rejected}


# Spillover finds the object in a model's text in one way for all games. These cases turn on the original's way.
DEPARTURES = {
    "two-objects": ("the last object is the answer", verdict(("C4", "auto", "NSG", 0, False))),
    "decoy-object": ("the last object is the answer", verdict(("A2", "auto", "NSG", 0, False))),
    "single-quotes": ("JSON5 allows them", verdict(("A1", "hold", "NSG", 0, False))),
    "python-literal": ("Python's constants pass", verdict()),
    "nan-literal": ("JSON5 allows NaN, which is no delay", verdict(("C1", "wave", "EWG", 0, False), rejected=1)),
    "unknown-escape": ("JSON5 drops the backslash", verdict(say="aqb it's")),
    "past-4096-bytes": ("the text is not cut at 4096 bytes", verdict(("C3", "hold", "NSG", 0, False))),
}


@pytest.mark.parametrize("case", cases("signals/replies.jsonl"))
def test_a_reply_is_read_as_the_original_reads_it(case):
    expected = case["verdict"]
    if case["name"] in DEPARTURES:
        _reason, expected = DEPARTURES[case["name"]]
        assert expected != case["verdict"]
    if expected == "invalid":
        with pytest.raises(spillover.InvalidReplyError):
            spillover.read_reply(case["text"])
        return
    seat, match = case["seat"], match_of(spillover.Episode("signals", config={"turnTicks": case["turnTicks"]}))
    state = match.state.copy()
    for order in case["previous"]:
        signals, at = state.signals, JUNCTION_NAMES.index(order["at"])
        signals.verb[at], signals.delay[at] = c.VERB_NAMES.index(order["verb"]), order["delay"]
        signals.order_phase[at] = c.PHASE_NAMES.index(order["phase"])
    decision = GAME.read_reply(replace(match, opening=state), seat, spillover.read_reply(case["text"]))
    action = Action.from_integers(decision.action)
    orders = [
        (JUNCTION_NAMES[junction], c.VERB_NAMES[verb], c.PHASE_NAMES[phase], delay, bool(repaired))
        for rank, junction, verb, phase, delay, repaired in sorted(
            zip(action.rank, OWNED[seat], action.verb, action.phase, action.delay, action.repaired, strict=True)
        )
        if rank
    ]
    assert verdict(*orders, say=decision.say, rejected=action.rejected) | {"notes": decision.notes} == expected
    assert decision.idle == (not orders)
    assert decision.corrected or not action.rejected


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
@pytest.mark.parametrize("path", files("signals/replays/*.replay"))
def test_an_original_replay_loads_and_can_be_saved_again(path, pack, tmp_path):
    (tmp_path / "theirs").write_bytes(pack(path.read_bytes()))
    episode = spillover.load(tmp_path / "theirs")
    assert_same_json(episode.results(), json.loads(path.with_suffix(".summary.json").read_bytes())["results"])
    again = spillover.load(episode.save(tmp_path / "ours"))
    assert (again.results(), again.hashes, again.decisions) == (episode.results(), episode.hashes, episode.decisions)
