import numpy as np

from spillover.league.report import notes
from spillover.league.standings.build import Leaderboard
from spillover.league.standings.ranking import ranking_of
from spillover.util.intervals import Series


def ranked(by_seed):
    return ranking_of({name: Series(values) for name, values in by_seed.items()})


def test_equal_players_are_seldom_separated_however_many_pairs_there_are():
    chance = np.random.default_rng(4)
    leagues = (ranked(dict(zip("abcdef", chance.exponential(size=(6, 10)), strict=True))) for _ in range(400))
    assert np.mean([any(pair.separated for pair in ranking.pairs.values()) for ranking in leagues]) <= 0.05


def test_pairing_sees_a_small_lead_through_the_luck_of_seeds():
    chance = np.random.default_rng(5)
    luck = chance.normal(0, 100, 10)
    leads = {"first": 5, "level": 0, "also level": 0, "last": -5}
    ranking = ranked({name: luck + lead + chance.normal(0, 1, 10) for name, lead in leads.items()})
    assert [ranking.ranks()[name] for name in leads] == [1, 2, 2, 4]
    assert list(ranking.not_separated("level")) == ["also level"]


def test_every_tied_player_is_named_in_a_tie_even_if_its_neighbours_are_separated_from_it():
    steady = np.array([0.0, 1, 0, 1, 0, 1])
    by_seed = {"wild": 100 * steady - 30, "second": steady + 10, "last": steady[::-1]}
    table = Leaderboard([], ranked(by_seed), {})
    assert [note.partition(" are")[0] for note in notes._separation(table, 1)] == ["wild and second", "wild and last"]


def test_ranks_never_fall_down_the_table():
    steady = np.array([0.0, 1, 0, 1, 0, 1])
    ranking = ranked({"first": steady + 20, "second": steady[::-1] + 10, "wild": 100 * steady - 50})
    assert list(ranking.not_separated("wild")) == ["first", "second"]
    assert ranking.ranks() == {"first": 1, "second": 2, "wild": 2}
