from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spillover
from spillover.episode import episode_of, match_of
from spillover.games.contagion import GAME
from spillover.testing.replies import unruly_replies

seeds = st.integers(-(10**15), 10**15)


@pytest.mark.parametrize(
    ("seed", "positions", "outbreak", "strain_week"),
    [
        (0, [2, 5, 1, 4, 0, 3], 0, 9),
        (1, [3, 0, 5, 1, 2, 4], 2, 12),
        (7, [2, 3, 4, 0, 5, 1], 5, 11),
        (-1, [4, 5, 3, 0, 1, 2], 3, 8),
        (2147483647, [5, 3, 1, 2, 4, 0], 3, 8),
    ],
)
def test_set_up_draws_the_published_values(seed, positions, outbreak, strain_week):
    state = match_of(spillover.Episode("contagion", seed=seed)).state
    assert (state.position.tolist(), state.outbreak, state.strain_week) == (positions, outbreak, strain_week)


@pytest.mark.parametrize(
    ("seats", "totals"),
    [
        (["sentinel"] * 6, (66_972_262, 52_609_522)),
        (["laggard"] * 6, (-277_867_181, -56_704_631)),
        (["sentinel", "laggard"] * 3, (-113_588_452, 28_941_689)),
    ],
)
def test_a_thousand_episodes_sum_to_the_published_values(seats, totals):
    for weeks, total in zip((20, 12), totals, strict=True):
        config = {"weeks": weeks, "announceVariant": True}
        assert spillover.simulate("contagion", seats, seeds=range(1000), config=config).sum() == total


def test_the_worked_week():
    episode = spillover.Episode("contagion", seed=0)
    state = match_of(episode).state
    state.susceptible, state.infected, state.reports.gdp = 900_000, 100_000, 1000
    episode.step([{"lockdown": 2, "testing": 1, "borders": dict.fromkeys(episode.view(0)["regions"], 2)}] * 6)
    expected = {"newInfections": 56_754, "grossGdp": 611, "spendWeek": 155, "gdp": 1456, "deathsWeek": 1120}
    expected |= {"infected": 121_754, "recovered": 33_880, "confirmed": 42_613, "confirmedNew": 19_863, "hospital": 3}
    for region in episode.events()[-1]["regions"]:
        assert {key: region[key] for key in expected} == expected


@given(seeds, st.integers(4, 40))
def test_people_are_conserved_and_aid_sums_to_zero(seed, weeks):
    episode, random = spillover.Episode("contagion", seed=seed, config={"weeks": weeks}), Random(seed)
    while not episode.done:
        episode.step(unruly_replies(episode, random))
    for week in (event["regions"] for event in episode.events() if event["kind"] == "week"):
        assert sum(region["aidIn"] - region["aidOut"] for region in week) == 0
        for region in week:
            people = [region[key] for key in ("susceptible", "infected", "recovered", "dead")]
            assert min(people) >= 0
            assert sum(people) == 1_000_000
            assert region["aidOut"] <= 200


@given(seeds, st.integers(0, 19), st.integers(0, 5))
def test_changing_what_is_hidden_changes_no_view(seed, week, seat):
    episode = spillover.play("contagion", fill="random", seed=seed).at(week)
    view, match = episode.view(seat), match_of(episode)
    for state in match.states:
        state.strain_week, state.outbreak = 0, 0
        state.susceptible = state.infected = state.recovered = state.new_infections = state.imported = 7
        for position in {*range(6)} - {view["pos"]}:
            state.accounts.hospital[position] = 3 - state.accounts.hospital[position]
    assert episode_of(GAME, match).view(seat) == view


def test_the_strain_shows_only_when_announced():
    for announced in (False, True):
        episode = spillover.play("contagion", seed=0, config={"announceVariant": announced})
        assert [episode.at(week).view(0)["variant"] for week in (8, 9, 20)] == [False, announced, announced]


def test_an_enormous_transfer_is_cut_to_the_budget():
    episode = spillover.Episode("contagion", seed=0)
    episode.step([None] * 6)
    aid = [{"to": "Harborlea", "amount": 50}, {"to": "Saltmarch", "amount": 2**63 - 1}]
    episode.step([{"lockdown": 0, "testing": 0, "aid": aid}, *[None] * 5])
    assert [transfer["amount"] for transfer in episode.view(0)["aidLastWeek"]] == [50, 150]
    assert episode.decisions[-1][0].corrected


def test_the_hash_tells_apart_episodes_that_differ_in_one_gate():
    hashes = set()
    for gate in range(3):
        episode = spillover.Episode("contagion", seed=0)
        episode.step([{"lockdown": 0, "testing": 0, "borders": {"Saltmarch": gate}}, *[None] * 5])
        hashes.update(episode.hashes)
    assert len(hashes) == 3
