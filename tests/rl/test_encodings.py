"""Observations hold what the view shows, and actions mean what the reference says."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spillover
from spillover import rl
from spillover.games import find_game
from spillover.learning import magnitude
from tests.rl.driving import ENCODINGS, GAMES, encoded, play_out

# Each encoding compiles an engine of its own.
QUICK = [(game, name) for game, name in ENCODINGS if game == "contagion" or name == "scaled"]
EACH_ENCODING = [case if case in QUICK else pytest.param(*case, marks=pytest.mark.slow) for case in ENCODINGS]


@pytest.mark.parametrize(("game", "encoding"), EACH_ENCODING)
def test_a_kernels_observation_is_the_encoding_of_the_json_view(game, encoding):
    for seed, variant in enumerate(find_game(game).config.variants):
        options = {"encoding": encoding, "variant": variant}
        env = rl.parallel_env(game, **options)
        for observations, _ in play_out(env, seed):
            episode = env.episode()
            for seat, (agent, observation) in enumerate(observations.items()):
                assert observation in env.observation_space(agent)
                assert_array_equal(observation, encoded(game, json.loads(json.dumps(episode.view(seat))), **options))


@pytest.mark.parametrize(("game", "encoding"), ENCODINGS)
def test_every_choice_is_a_reply_that_needs_no_correction(game, encoding):
    episode = spillover.Episode(game, seed=4)
    episode.step([None] * episode.seats)  # so that there is money to give
    limits = rl.parallel_env(game, encoding=encoding).action_space("seat_0").nvec
    for choice in sorted({*range(10), *(limits - 1)}):
        seat = rl.as_seat(game, lambda observation, choice=choice: np.minimum(choice, limits - 1), encoding=encoding)
        branch = episode.clone()
        branch.step([seat(branch.view(number)) for number in range(episode.seats)])
        assert {(decision.source, decision.corrected) for decision in branch.decisions[-1]} == {("player", False)}


def reply_to(view, game, action, encoding=None):
    return rl.as_seat(game, lambda observation: action, encoding=encoding)(view)


def test_contagions_choices_are_dials_gates_and_aid():
    view = spillover.Episode("contagion", seed=836464178).view(0)
    assert view["region"] == "Wintermoor"
    reply = reply_to(view, "contagion", [4, 3, 0, 1, 2, 1, 8], "aid")
    assert (reply["lockdown"], reply["testing"], reply["aid"]) == (4, 3, [{"to": "Harborlea", "amount": 200}])
    assert reply["borders"] == {"Ash Hollow": 0, "Saltmarch": 1, "Kestrel Flats": 2}
    assert reply_to(view, "contagion", [0, 0, 0, 1, 3], "original")["borders"] == {"Saltmarch": 0, "Kestrel Flats": 2}


def test_signals_choices_are_orders():
    view = spillover.Episode("signals").view(3)
    expected = [
        {"at": "C3", "verb": "auto"},
        {"at": "C4", "verb": "hold"},
        {"at": "D3", "verb": "phase", "phase": "NSG"},
        {"at": "D4", "verb": "wave", "phase": "EWL", "delay": 6},
    ]
    assert reply_to(view, "signals", [0, 3, 1, 2, 2, 0, 5, 6])["orders"] == expected
    assert reply_to(view, "signals", [3, 1, 1, 0, 2, 2, 1, 0, 5, 2, 3, 6], "original")["orders"] == expected


def test_ecos_choices_span_the_roles_own_ranges():
    view = spillover.Episode("ecos", config={"roleOffset": 0}).view(1)
    assert list(reply_to(view, "ecos", [0, 20, 10, 1])["doctrine"].values()) == [80, 14, 150, 5]
    assert list(reply_to(view, "ecos", [1, 360, 300, 7], "original")["doctrine"].values()) == [81, 14, 300, 7]


def one_hot(index, size):
    return [number == index for number in range(size)]


def pick(row, keys):
    return [row[key] for key in keys.split()]


def contagion_numbers(view):
    own = view["own"]
    numbers = [*one_hot(view["pos"], 6), *pick(view, "week weeks variant")]
    for row in sorted([own | {"pos": view["pos"]}, *view["others"]], key=lambda row: row["pos"]):
        numbers += pick(row, "confirmed confirmedNew deaths gdp score lockdown testing")
        numbers += [road["gate"] for road in row["gates"]]
    numbers.append(["normal", "strained", "overloaded", "critical"].index(own["hospital"]))
    numbers += pick(own, "grossGdp spendWeek aidIn aidOut") + [road["eff"] for road in own["gates"]]
    past = [
        number for row in view["history"][::-1] for number in pick(row, "confirmed confirmedNew deaths gdp lockdown")
    ]
    return [0, 1, *numbers, *(past + [0] * 20)[:20]]


def signals_numbers(view):
    def phase(row):
        return [["NSG", "NSL", "EWG", "EWL", "CLR"].index(row["phase"]) / 4, row["ticks_in_phase"] / 60]

    status = pick(view["network_status"], "throughput demand rejected wait_ticks waves your_wait_ticks")
    numbers = [0, 1, *one_hot(view["slot"], 4), view["tick"] / 256]
    numbers += np.divide(status, [2 * 380, 1000, 1000, 100_000, 100, 50_000]).tolist()
    for detector in view["detectors"]:
        numbers += phase(detector) + [detector["q"][side] / 12 for side in "NESW"]
    for signal in view["your_signals"]:
        numbers += [*phase(signal), signal["order_age_turns"] / 32]
        for approach in signal["approaches"]:
            numbers += [approach["queue"] / 12, approach["link_full"], approach["blocked_ticks"] / 256]
        for way_out in signal["exits"]:
            numbers += [way_out["occupancy"] / way_out["capacity"], way_out["full"]]
    return numbers


def ecos_numbers(view):
    roles = ["grass", "grazers", "predators"]
    return [
        *one_hot(roles.index(view["role"]), 3),
        *pick(view, "generation generations"),
        *pick(view["you"], "population biomass reference scoreSoFar meanEnergy meanCrowd cap"),
        *(number for row in view["species"] for number in pick(row, "population biomass reference cap")),
        *(count for role in roles for count in view["density"][role]),
    ]


@pytest.mark.parametrize(
    ("game", "variant", "size", "numbers_in"),
    [
        ("contagion", "sprint", 99, contagion_numbers),
        ("signals", "rushhour", 201, signals_numbers),
        ("ecos", "standard", 204, ecos_numbers),
    ],
)
def test_the_original_encoding_lays_out_the_view_as_the_original_does(game, variant, size, numbers_in):
    finished = spillover.play(game, ["random"], variant=variant, seed=2)
    for turn in range(finished.turn + 1):
        view = finished.at(turn).view(turn % finished.seats)
        observation = encoded(game, view, encoding="original", variant=variant)
        assert observation.shape == (size,)
        assert_allclose(observation, numbers_in(view), rtol=1e-6)


def test_the_new_strain_shows_only_where_it_is_announced():
    flags = {}
    for announce in (False, True):
        env = rl.parallel_env("contagion", config={"announceVariant": announce})
        flags[announce] = {observations["seat_0"][2] for observations, _ in play_out(env, 0)}
    assert flags == {False: {0}, True: {0, 1}}


@pytest.mark.parametrize("game", GAMES)
def test_scaled_observations_use_their_range(game):
    env = rl.parallel_env(game)
    rows = np.array([row for seed in range(6) for seen, _ in play_out(env, seed) for row in seen.values()])
    assert np.mean(np.ptp(rows, axis=0) > 0.05) > 0.8


def test_magnitude_follows_the_logarithm_up_to_one():
    counts = [0, 1, 2, 3, 40, 1023, 999_999]
    assert_allclose([magnitude(count, 20) for count in counts], np.log2(np.add(counts, 1)) / 20, atol=0.09 / 20)
    assert (magnitude(0, 20), magnitude(2**40, 20)) == (0, 1)
