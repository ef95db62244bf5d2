"""Who sits with whom. On a seed, all players have the same places, so that seeds can be paired."""

import random
from collections.abc import Sequence
from functools import cache, partial
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from spillover.errors import InputError
from spillover.game import Game
from spillover.league.spec import Format, Lineup, PlacesASeed

MOST_MIXED_PLAYERS = 24
MOST_ROUNDS = 120
LARGEST_FULL_SEARCH = 6
SWAPS_TRIED = 150

Circle = tuple[int, ...]


def rounds_for(
    game: Game, layout: Format, players: Sequence[str], each_seed: PlacesASeed = "every"
) -> list[list[Lineup]]:
    """Each round starts with the background's own table, against which gain is measured."""
    places, names = range(game.seats), sorted(players)
    rounds: list[list[Lineup]]
    if layout == "solo":
        groups = [[place] for place in places] if each_seed == "one" else [list(places)]
        rounds = [
            [tuple(name if at == place else None for at in places) for name in names for place in group]
            for group in groups
        ]
    elif layout == "selfplay":
        rounds = [[(name,) * game.seats for name in names]]
    else:
        _check_can_be_mixed(game, len(names))
        rounds = [_rotations(circle, names, game.seats) for circle in _balanced_circles(len(names), game.seats)]
    return [[(None,) * game.seats, *lineups] for lineups in rounds]


def _check_can_be_mixed(game: Game, players: int) -> None:
    if not 2 <= players <= MOST_MIXED_PLAYERS:
        raise InputError(f"The format 'mixed' takes from 2 to {MOST_MIXED_PLAYERS} players, not {players}.")
    if game.shared_score and players <= game.seats:
        raise InputError(
            f"The format 'mixed' cannot tell {players} players of {game.name} apart: all would sit at every table, and "
            f"a table shares one score. Use 'selfplay' or 'solo', or enter more than {game.seats} players."
        )


def _rotations(circle: Circle, names: Sequence[str], seats: int) -> list[Lineup]:
    """The players stand in a circle, with the background if they are too few, and the table moves round it."""
    standing = [names[number] if number < len(names) else None for number in circle]
    return [tuple((standing * 2)[start : start + seats]) for start in range(len(circle))]


def _balanced_circles(players: int, seats: int) -> list[Circle]:
    """Circles in which every two players take every two places about equally often, from the first few on.

    That balances any kind of neighbour that a game may have. Each circle is one that evens out those before it.
    No small circle is taken twice, so their balance is exact, at the latest when all have been taken.
    """
    size, chance = max(players, seats), random.Random(0)
    unused = [(0, *rest) for rest in permutations(range(1, size))] if size <= LARGEST_FULL_SEARCH else []
    meetings = cache(partial(_meetings, players=players, seats=seats))
    total = np.zeros((seats - 1) * players * (players - 1), np.int64)

    def repetition(circle: Circle) -> int:
        return int(total @ meetings(circle))

    chosen: list[Circle] = []
    while len(chosen) < MOST_ROUNDS and (not chosen or np.ptp(total)):
        if unused:
            unused.remove(circle := min(unused, key=repetition))
        else:
            circle = tuple(sorted(range(size), key=lambda _: chance.random()))
            for _ in range(SWAPS_TRIED):
                circle = min(circle, _with_two_swapped(circle, chance), key=repetition)
        total += meetings(circle)
        chosen.append(circle)
    return chosen


def _with_two_swapped(circle: Circle, chance: random.Random) -> Circle:
    # `random()` is the one stream that Python promises never to change.
    first, second = (int(chance.random() * len(circle)) for _ in range(2))
    return tuple({first: second, second: first}.get(number, number) for number in circle)


def _meetings(circle: Circle, players: int, seats: int) -> NDArray[np.bool_]:
    """For each distance between places and each ordered pair of players: whether they stand that far apart."""
    position = np.argsort(circle)[:players]
    distance = ((position[:, None] - position) % len(circle))[~np.eye(players, dtype=bool)]
    return np.concatenate([distance == apart for apart in range(1, seats)])
