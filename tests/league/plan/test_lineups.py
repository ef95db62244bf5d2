from collections import Counter
from itertools import permutations
from types import SimpleNamespace

import pytest

from spillover.league.plan.lineups import rounds_for


def rounds(layout, players, seats):
    return rounds_for(SimpleNamespace(seats=seats, shared_score=False), layout, "abcdefghijkl"[:players])


@pytest.mark.parametrize("layout", ["solo", "selfplay", "mixed"])
@pytest.mark.parametrize(("players", "seats"), [(2, 3), (3, 3), (5, 3), (2, 6), (4, 6), (9, 6)])
def test_every_player_has_every_place_once_on_every_seed(layout, players, seats):
    for lineups in rounds(layout, players, seats):
        taken = Counter((name, place) for lineup in lineups for place, name in enumerate(lineup) if name)
        assert len(taken) == players * seats
        assert set(taken.values()) == {1}


@pytest.mark.parametrize(("players", "seats"), [(2, 6), (3, 6), (6, 6), (3, 3), (4, 3), (5, 4), (9, 6)])
def test_in_mixed_play_every_two_players_are_every_kind_of_neighbour_equally_often(players, seats):
    met = Counter(
        (here, there, lineup[here], lineup[there])
        for lineups in rounds("mixed", players, seats)
        for lineup in lineups
        for here, there in permutations(range(seats), 2)
        if lineup[here] and lineup[there]
    )
    assert len(met) == seats * (seats - 1) * players * (players - 1)
    assert max(met.values()) - min(met.values()) <= (0 if players <= 6 else 4)
