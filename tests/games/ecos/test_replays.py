"""The original's replay files: `ecos.replay.v1`."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spillover
from spillover import replay
from tests.support import conformance


@pytest.fixture
def document():
    if not conformance.FOLDER:
        pytest.skip("SPILLOVER_CONFORMANCE_DIR is not set")
    return json.loads(
        gzip.decompress(Path(conformance.FOLDER, "ecos/replays/opportunist-harsh-1.replay.json.gz").read_bytes())
    )


def decode(document):
    return replay.decode(json.dumps(document).encode())


def cut_short(document, generations, reason):
    """The file that the original writes when it stops after that many generations, results aside."""
    ticks = generations * document["config"]["ticksPerGeneration"]
    kept = [event for event in document["events"] if event["t"] + (event["k"] == "doctrine") <= ticks]
    scores = [0.0] * 3
    for event in kept:
        if event["k"] == "generation":
            by_role = dict(zip(["grass", "grazers", "predators"], event["score"], strict=True))
            scores = [score + by_role[role] for score, role in zip(scores, document["roles"], strict=True)]
    return document | {
        "frames": document["frames"][: ticks + 1],
        "series": {key: rows[: ticks + 1] for key, rows in document["series"].items()},
        "events": [*kept, {"t": ticks, "k": "end", "reason": reason, "ending": reason, "scores": scores}],
        "results": {"reason": reason},
    }


def first(document, kind):
    return next(event for event in document["events"] if event["k"] == kind)


@pytest.mark.parametrize("path", conformance.files("ecos/replays/*.gz"))
def test_an_originals_replay_loads_plain_or_gzipped_and_can_be_saved(path, tmp_path):
    plain = tmp_path / "plain.json"
    plain.write_bytes(gzip.decompress(path.read_bytes()))
    recorded = json.loads(plain.read_bytes())
    saved = spillover.load(path).save(tmp_path / "ours.replay")
    assert saved.read_bytes().startswith(b"COWLDECO")
    for episode in map(spillover.load, (path, plain, saved)):
        assert episode.results() == recorded["results"]
        assert episode.events() == recorded["events"]


@pytest.mark.parametrize(("generations", "reason"), [(0, "forfeit"), (0, "deadline"), (2, "deadline")])
def test_a_replay_that_was_stopped_ends_that_way(document, generations, reason):
    played = decode(cut_short(document, generations, reason))
    assert (played.match.stop.ending, len(played.match.turns)) == (reason, generations)
    assert played.recording.audit(played.match) is None


@pytest.mark.parametrize(
    ("alter", "tick"),
    [
        (lambda d: d["frames"][0]["g"].reverse(), 0),
        (lambda d: d["frames"][77]["p"].pop(), 77),
        (lambda d: d["frames"].pop(), 143),
        (lambda d: d["frames"].append(d["frames"][-1]), 144),
        (lambda d: d["series"]["pop"][9].reverse(), 9),
        (lambda d: d["series"]["bio"].__setitem__(100, None), 100),
        (lambda d: first(d, "generation").update(score=[2.0] * 3), 60),
        (lambda d: first(d, "doctrine").update(t="soon"), 0),
        (lambda d: (d["frames"][90].clear(), first(d, "generation").pop("gen")), 60),
        (lambda d: d["events"].pop(), 143),
        (lambda d: d.update(seed=d["seed"] + 3), 0),
    ],
)
def test_an_altered_replay_names_the_first_tick_that_differs(document, alter, tick):
    alter(document)
    assert decode(document).mismatch.tick == tick


@pytest.mark.parametrize(
    ("alter", "problem"),
    [
        (lambda d: d["results"].update(predation=0), "results.predation"),
        (lambda d: d["roles"].reverse(), "roles"),
        (lambda d: d["config"].update(references=[1, 1, 1]), "references"),
        (lambda d: d["config"].update(capGrass=10**6), "capGrass"),
        (lambda d: d.update(gameVersion="2"), "gameVersion"),
        (lambda d: d.pop("frames"), "frames"),
        (lambda d: d["events"].pop(1), "one doctrine for each seat"),
        (lambda d: first(d, "doctrine")["fields"].popitem(), "is not one for the"),
        (lambda d: (fields := first(d, "doctrine")["fields"]).update(dict.fromkeys(fields, 2**40)), "out of range"),
    ],
)
def test_a_faulty_replay_is_refused_with_its_fault(document, alter, problem):
    alter(document)
    with pytest.raises(spillover.ReplayError, match=problem):
        decode(document).raise_for_mismatch()


def test_a_latency_below_zero_is_read_as_zero(document):
    first(document, "doctrine")["latencyMs"] = -5
    played = decode(document)
    assert played.mismatch is None
    assert played.match.turns[0].decisions[0].latency_ms == 0


@settings(max_examples=100)
@given(data=st.data())
def test_junk_anywhere_in_a_replay_is_an_error_or_a_mismatch(document, data):
    junk = data.draw(st.sampled_from([None, True, -1, 2**70, 0.5, "", "\ud800", [], [[]], {}, {"k": []}]))
    altered = cut_short(document, 1, "deadline")
    altered |= {"frames": altered["frames"][:2], "events": [e for e in altered["events"] if e["t"] == 0]}
    parent = altered = json.loads(json.dumps(altered))
    while True:
        key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 3))):
            break
        parent = parent[key]
    parent[key] = junk
    with pytest.raises(spillover.ReplayError):
        decode(altered).raise_for_mismatch()
