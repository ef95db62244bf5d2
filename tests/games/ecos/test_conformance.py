"""Ecos against the original engine's recorded episodes."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

import spillover
from spillover.episode import episode_of, match_of
from spillover.games.ecos import GAME
from spillover.games.ecos.constants import ROLES
from spillover.games.ecos.results import populations
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.replies.open_turn import decision_or_fallback
from tests.support import conformance

EPISODES = "ecos/episodes.jsonl.gz"
DECISION_KEYS = "clamped", "source", "say", "notes"


def same_json(ours, theirs):
    """Equal, down to the order of keys and the types of numbers."""
    assert ours == theirs
    assert json.dumps(ours) == json.dumps(theirs)


def step(episode, seats, replies):
    """As `Episode.step`, but a bot's decision is recorded as a bot's."""
    match = match_of(episode)
    decisions = [decision_or_fallback(GAME, match, seat, reply) for seat, reply in enumerate(replies)]
    marked = [d if seat == "given" else replace(d, source="bot") for d, seat in zip(decisions, seats, strict=True)]
    return episode_of(GAME, match.after(marked))


def summary(state):
    return {
        "tick": state.tick,
        "populations": populations(state),
        "biomass": state.biomass.tolist(),
        "gameHash": f"{state.hash:016x}",
        "rng": f"{state.stream:016x}",
    }


@pytest.mark.parametrize("case", conformance.cases(EPISODES))
def test_an_episode_runs_as_the_original_ran_it(case):
    episode = spillover.Episode("ecos", config=case["config"])
    for turn in case["turns"]:
        views = [episode.view(seat) for seat in range(3)]
        same_json(views, turn.get("views", views))
        for name, view, reply in zip(case["seats"], views, turn["replies"], strict=True):
            if name != "given":
                assert spillover.bot("ecos", name)(view) == reply
        episode = step(episode, case["seats"], turn["replies"])
        state = match_of(episode).state
        assert summary(state) | {"scores": state.episode.score.tolist(), "done": episode.done} == turn["state"]
    if "finalViews" in case:
        same_json([episode.view(seat) for seat in range(3)], case["finalViews"])
    same_json(episode.results(), case["results"])
    events = episode.events()
    assert Counter(event["k"] for event in events) == Counter(case["eventCounts"])
    installed = [
        {"doctrine": event["fields"]} | {key: event[key] for key in DECISION_KEYS}
        for event in events
        if event["k"] == "doctrine"
    ]
    assert installed == [decision for turn in case["turns"] for decision in turn["decisions"]]


@conformance.needs_data
def test_a_batch_scores_the_bots_episodes_as_the_original_did():
    cases = [case for case in conformance.lines(EPISODES) if "given" not in case["seats"]]
    assert cases
    for case in cases:
        config, expected = case["config"], case["results"]
        scores, (measures,) = spillover.simulate(
            "ecos", case["seats"], seeds=[config["seed"]], config=config, measures=True
        )
        assert scores.tolist() == [expected["scores"]]
        for key in ("births", "starved", "population", "predation"):
            assert measures[key].tolist() == expected[key]
        assert [ROLES[species] for species in measures["role"]] == expected["roles"]
        assert measures["ticks"] == case["turns"][-1]["state"]["tick"]
        assert measures["collapse"] == expected["ending"].startswith("collapse")


def listed(bodies):
    columns = zip(bodies.place, bodies.energy, bodies.age, bodies.heading, bodies.cooldown, strict=True)
    return [[x_of(place), y_of(place), *rest] for place, *rest in list(columns)[: bodies.count]]


@conformance.needs_data
@pytest.mark.parametrize("name", ["steward-1", "random-2"])
def test_every_tick_follows_the_trace(name):
    (case,) = (case for case in conformance.lines(EPISODES) if case["name"] == name)
    episode = spillover.Episode("ecos", config=case["config"])
    for turn in case["turns"]:
        episode = step(episode, case["seats"], turn["replies"])
    events = defaultdict(list)
    for event in episode.events():
        events[event["t"] + (event["k"] == "doctrine")].append(event)
    match = match_of(episode)
    states = [match.opening, *(state.copy() for state, _ in match.ticks())]
    trace = [line for line in conformance.lines("ecos/trace.jsonl.gz") if line["name"] == name]
    for state, line in zip(states, trace, strict=True):
        ours = {"name": name} | summary(state)
        if "events" in line:
            ours |= dict(zip(ROLES, map(listed, state.bodies), strict=True))
            ours["events"] = events[state.tick]
            same_json(ours["events"], line["events"])
        assert ours == line
