"""Whole episodes: their endings, what holds in any of them, and how they are explained."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spillover
from spillover.engine import ALL_PARTS
from spillover.episode import episode_of, match_of
from spillover.games.ecos import GAME
from spillover.games.ecos.config import Config
from spillover.games.ecos.constants import DIAL_RANGES, LARGEST_CAP, LONGEST_SIDE, ROLES
from spillover.games.ecos.records import ACTION_LIMITS, Seen
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.match import Decision

SEATS = range(3)


def extremes(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


@st.composite
def configs(draw):
    config = {
        "seed": draw(st.integers(-(2**63), 2**63 - 1)),
        "roleOffset": draw(st.integers(-1, 2)),
        "generations": draw(st.integers(1, 4)),
        "ticksPerGeneration": draw(st.integers(10, 30)),
        "fieldW": draw(extremes(200, LONGEST_SIDE)),
        "fieldH": draw(extremes(200, 2000)),
        "grassGain": draw(extremes(0, 20)),
        "players": [f"private name {seat}" for seat in SEATS],
    }
    for role in ROLES:
        cap = config[f"cap{role.title()}"] = draw(extremes(1, LARGEST_CAP))
        config[f"init{role.title()}"] = draw(extremes(1, cap))
    return config


def replies(seat, role):
    dials = {name: extremes(low - 1, high + 1) for name, (low, high) in DIAL_RANGES[ROLES.index(role)].items()}
    talk = {"say": f"private talk {seat}", "notes": f"private notes {seat}"}
    return st.fixed_dictionaries(dials).map(lambda doctrine: {"doctrine": doctrine} | talk) | st.none()


@st.composite
def episodes(draw):
    episode = spillover.Episode("ecos", config=draw(configs()))
    while not episode.done:
        episode.step([draw(replies(seat, role)) for seat, role in enumerate(episode.results()["roles"])])
    return episode


def check_every_tick(match):
    config, params = match.config, match.config.params()
    for state, _ in match.ticks():
        for species, bodies in enumerate(state.bodies):
            assert 0 <= bodies.count <= params.cap[species]
            assert state.biomass[species] == sum(bodies.energy[: bodies.count])
            for place in bodies.place[: bodies.count : 7]:
                assert 0 <= x_of(place) <= config.field_w
                assert 0 <= y_of(place) <= config.field_h


@settings(max_examples=40)
@given(episodes())
def test_populations_respect_their_caps_and_every_body_is_accounted_for(episode):
    check_every_tick(match_of(episode))
    results = episode.results()
    for seat, role in enumerate(results["roles"]):
        deaths = results["starved"][seat] + (results["predation"] if role == "grazers" else 0)
        assert results["population"][seat] == episode.config[f"init{role.title()}"] + results["births"][seat] - deaths
        assert sum(episode.view(0)["density"][role]) == results["population"][seat]
        assert 0 <= results["scores"][seat] <= 2 * episode.turn


@given(configs(), st.data())
def test_any_action_within_the_limits_is_clamped_to_the_role_and_plays_safely(config, data):
    actions = st.tuples(*[extremes(*ACTION_LIMITS["doctrine"])] * 4)
    match = match_of(spillover.Episode("ecos", config=config))
    while not match.done:
        match = match.after([Decision(data.draw(actions)) for _ in SEATS])
        for decision, species in zip(match.turns[-1].decisions, match.state.role, strict=True):
            dials = zip(decision.action, DIAL_RANGES[species].values(), strict=True)
            installed = [max(low, min(value, high)) for value, (low, high) in dials]
            assert match.state.doctrine.tolist()[species] == installed
            assert decision.corrected == (installed != list(decision.action))
    check_every_tick(match)


@given(episodes(), st.sampled_from(SEATS))
def test_nothing_hidden_reaches_a_view(episode, seat):
    view = episode.view(seat)
    assert "private" not in json.dumps(view).replace(f"private notes {seat}", "")
    match = match_of(episode)
    state = match.state.copy()
    state.stream, state.hash = 1, 2
    for other in set(SEATS) - {seat}:
        state.raw["doctrine"][state.role[other]] += 1
    state.raw["bodies"]["heading"] += 1
    turns = (*match.turns[:-1], replace(match.turns[-1], state=state))
    reseeded = match.config.model_copy(update={"seed": ~match.config.seed})
    assert episode_of(GAME, replace(match, turns=turns, config=reseeded)).view(seat) == view


@given(episodes(), st.sampled_from(SEATS))
def test_a_view_gives_the_same_seen_record_as_the_state(episode, seat):
    for turn in range(episode.turn + 1):
        then, seen = episode.at(turn), Seen()
        GAME.engine.observe_table(match_of(then).state, seen, ALL_PARTS)
        GAME.engine.observe_seat(match_of(then).state, seat, seen, ALL_PARTS)
        assert GAME.read_view(then.view(seat)).plain() == seen.plain()


def test_a_deadline_keeps_the_scores_so_far():
    episode = spillover.Episode("ecos", seed=1)
    episode.step([None] * 3)
    scores = episode.scores
    assert (episode.results()["reason"], episode.results()["ending"]) == ("", "")
    episode.stop()
    outcome = {"reason": "deadline", "ending": "deadline", "scores": scores}
    assert min(scores) > 0
    assert episode.results().items() >= (outcome | {"generations": 1}).items()
    assert episode.events()[-1] == {"t": 60, "k": "end"} | outcome
    assert episode.view(0)["generation"] == 2


def test_a_forfeit_plays_no_tick_and_everyone_ties(tmp_path):
    episode = spillover.Episode("ecos", seed=0)
    episode.stop(ending="forfeit")
    outcome = {"reason": "forfeit", "ending": "forfeit", "scores": [0.0] * 3}
    expected = outcome | {"win": [True] * 3, "generations": 0, "biomass": [0] * 3, "population": [160, 40, 10]}
    assert episode.results().items() >= expected.items()
    assert episode.events() == [{"t": 0, "k": "end"} | outcome]
    assert spillover.load(episode.save(tmp_path / "forfeit.replay")).results() == episode.results()


def test_the_random_bot_reaches_both_ends_of_a_range_and_never_leaves_it():
    view = spillover.Episode("ecos", seed=0).view(0)
    limits = {spillover.bot("ecos", "random", seed=seed)(view)["doctrine"]["crowd_limit"] for seed in range(100)}
    assert limits == set(range(7))


def test_the_briefing_follows_the_config():
    config = {"fieldW": 777, "generations": 7, "capGrazers": 123, "grassGain": 11}
    text = GAME.briefing.text(Config.resolve(config, seed=1))
    assert text == GAME.briefing.text(Config.resolve(config | {"players": ["a", "b", "c"]}, seed=2))
    for phrase in ("777 by 562", "7 generations", "cap 123", "gains 11", "`hunt_range` 40 to 400"):
        assert phrase in text


class Defaults:
    def number(self, label, low, high, default):
        return default

    def text(self, label):
        return ""


@pytest.mark.parametrize("seat", SEATS)
def test_a_person_sees_the_meadow_and_keeps_the_doctrine_by_default(seat):
    episode = spillover.Episode("ecos", seed=1)
    episode.step([None] * 3)
    view = episode.view(seat)
    assert f"* {GAME.aliases(match_of(episode))[seat]}" in GAME.briefing.describe(view)
    assert max(map(len, GAME.briefing.describe(view).splitlines())) <= 80
    assert GAME.briefing.interview(view, Defaults())["doctrine"] == view["you"]["doctrine"]
