import gzip
import json

import numpy as np
import pytest

import spillover
from spillover.episode import match_of
from spillover.games.contagion import GAME
from spillover.games.contagion import constants as c
from spillover.games.contagion.records import Action
from spillover.match import Match
from tests.support import conformance

ORIGINAL = {"announceVariant": True}

# name: (why the original's verdict is not ours, what we make of it)
DEPARTURES = {
    "two-objects": ("the last complete object is taken", {"lockdown": 2, "testing": 1}),
    "brace-in-prose-after": ("prose after the object is ignored", {"lockdown": 2, "testing": 1}),
    "single-quotes": ("JSON5 allows single quotes", {"lockdown": 2, "testing": 1}),
    "raw-newline-in-string": ("no difference after latching; CR LF is read as LF, not CR", {"say": "one two three"}),
    "odd-escapes": ("JSON5 drops the backslash of an unknown escape", {"say": "it's q é 😀"}),
    "loose-numbers": ("JSON5 has no leading zeros", "invalid"),
    "string-forms": ('"+0_4" is not a number', "invalid"),
    "string-dot": ('"." is not a number', "invalid"),
    "say-whitespace": ("both ends are trimmed alike", {"say": "hi  there"}),
}


def state_of(episode):
    match = match_of(episode)
    week = [event for event in episode.events() if event["kind"] == "week"][-1]
    imported = match.state.imported
    said = [match.turns[-1].decisions[seat].say if match.turns else "" for seat in np.argsort(match.state.position)]
    flow = [imported[slot, end] + imported[c.FAR_SLOT[slot], c.NEIGHBOURS[end][slot]] for end, slot in c.ROAD_ENDS]
    notes = [match.latest_notes(seat) for seat in range(6)]
    shown = {key: week[key] for key in ("week", "variant", "regions")}
    return shown | {"flow": flow, "heard": said, "notes": notes, "done": episode.done}


def applied(episode):
    dials = [event for event in episode.events() if event["kind"] == "dial"][-6:]
    return [
        {key: dial[key] for key in ("lockdown", "testing", "aid", "corrected", "scripted")}
        | {"gates": [road["gate"] for road in dial["borders"]], "say": dial.get("say", "")}
        for dial in dials
    ]


@pytest.mark.parametrize("case", conformance.cases("contagion/episodes.jsonl.gz"))
def test_episode_matches_the_original(case):
    episode = spillover.Episode("contagion", config=case["config"] | ORIGINAL)
    opening, setup = match_of(episode).state, case["setup"]
    assert [opening.position.tolist(), opening.outbreak, opening.strain_week] == [
        setup[key] for key in ("posOf", "outbreakPos", "variantWeek")
    ]
    assert state_of(episode) == setup["state"]
    for turn in case["turns"]:
        views = [episode.view(seat) for seat in range(6)]
        assert json.dumps(views) == json.dumps(turn.get("views", views))
        for seat, name in enumerate(case["seats"]):
            if name != "given":
                assert spillover.bot("contagion", name)(views[seat]) == turn["replies"][seat]
        episode.step(turn["replies"])
        # `step` cannot know that a reply came from a bot.
        expected = [
            decision | {"scripted": decision["scripted"] and name == "given"}
            for decision, name in zip(turn["applied"], case["seats"], strict=True)
        ]
        assert applied(episode) == expected
        assert state_of(episode) == turn["state"]
    if case["results"]["reason"] == "deadline":
        episode.stop()
    assert [*episode.results().items()] == [*case["results"].items()]
    if "finalViews" in case:
        assert [episode.view(seat) for seat in range(6)] == case["finalViews"]
    if "requested" in case:
        assert GAME.config.loosely(case["config"] | case["requested"]).resolved() == episode.config


def read(case):
    """Our verdict on a reply case, and the aid after latching."""
    match = Match.start(GAME.engine, GAME.config.resolve(seed=0))
    match.state.reports.gdp[case["pos"]] = case.get("ledger", 0)
    seat = match.state.position.tolist().index(case["pos"])
    try:
        decision = GAME.read_reply(match, seat, spillover.read_reply(case["text"]))
    except spillover.InvalidReplyError:
        return "invalid", None
    action = Action.from_integers(decision.action)
    aid = zip(action.aid_to, action.aid_amount, strict=True)
    verdict = {"lockdown": action.lockdown, "testing": action.testing, "gates": action.gates.tolist()}
    verdict |= {"aid": [{"to": c.REGION_NAMES[to], "amount": amount} for to, amount in aid if amount]}
    verdict |= {"say": decision.say, "notes": decision.notes, "corrected": decision.corrected}
    dial = GAME.events(match.after([decision] * 6))[2 + seat]
    return verdict, {"aid": dial["aid"], "say": dial.get("say", ""), "corrected": dial["corrected"]}


@pytest.mark.parametrize("case", conformance.cases("contagion/replies.jsonl"))
def test_reply_is_read_as_the_original_reads_it(case):
    verdict, latched = read(case)
    if case["name"] not in DEPARTURES:
        assert (verdict, latched) == (case["verdict"], case.get("latched"))
        return
    _, ours = DEPARTURES[case["name"]]
    assert verdict != case["verdict"]
    assert ours == (verdict if verdict == "invalid" else {key: verdict[key] for key in ours})


@pytest.mark.parametrize("path", conformance.files("contagion/replays/*.json"))
def test_an_originals_replay_verifies_plain_gzipped_and_saved_again(path, tmp_path):
    original = json.loads(path.read_bytes())
    (tmp_path / "packed").write_bytes(gzip.compress(path.read_bytes()))
    for file in (path, tmp_path / "packed", spillover.load(path).save(tmp_path / "ours.replay")):
        episode = spillover.load(file)
        assert episode.results() == original["results"]
        assert episode.events() == original["events"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda replay: replay["events"][22]["regions"][2].update(dead=99), "tick 3 differs.*dead"),
        (lambda replay: replay["events"][2].update(lockdown=4), "tick 1 differs"),
        (lambda replay: replay["events"][2].update(lockdown=5), "lockdown.* is malformed"),
        (lambda replay: replay["events"][2].update(seat=1), "one decision for each seat"),
        (lambda replay: replay["results"].update(totalGdp=1), "results.totalGdp"),
        (lambda replay: replay["config"].update(seed=2**62), "'seed' must be"),
        (lambda replay: replay["names"].reverse(), r"names\[0\]"),
        (lambda replay: replay.pop("events"), "events"),
    ],
)
@pytest.mark.parametrize("path", conformance.files("contagion/replays/bots-standard.json"))
def test_an_altered_original_is_refused(path, change, message, tmp_path):
    replay = json.loads(path.read_bytes())
    change(replay)
    (tmp_path / "altered.json").write_text(json.dumps(replay))
    with pytest.raises(spillover.ReplayError, match=message):
        spillover.load(tmp_path / "altered.json")
