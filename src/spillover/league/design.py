"""Who sits with whom. Every format gives each player each place once for every seed, so seeds can be paired."""

import random
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from spillover.errors import InputError
from spillover.game import Game
from spillover.league.terms import Format, Lineup

MOST_MIXED_PLAYERS = 24
MOST_ROUNDS = 120
LARGEST_FULL_SEARCH = 7
SAMPLED_CIRCLES = 300


def rounds_for(game: Game, layout: Format, players: Sequence[str]) -> list[list[Lineup]]:
    """Each round starts with the background's own table, against which gain is measured."""
    places, names = range(game.seats), sorted(players)
    rounds: list[list[Lineup]]
    if layout == "solo":
        rounds = [[tuple(name if at == place else None for at in places) for name in names for place in places]]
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


def _rotations(circle: Sequence[int], names: Sequence[str], seats: int) -> list[Lineup]:
    """The players stand in a circle, with the background if they are too few, and the table moves round it."""
    standing = [names[number] if number < len(names) else None for number in circle]
    return [tuple((standing * 2)[start : start + seats]) for start in range(len(circle))]


def _balanced_circles(players: int, seats: int) -> list[Sequence[int]]:
    """Circles in which every two players take every two places about equally often, from the first few on.

    That balances any kind of neighbour that a game may have. Each circle is the one that best evens out those before.
    """
    candidates = _circles(max(players, seats))
    meetings = np.array([_meetings(circle, players, seats) for circle in candidates])
    total = np.zeros_like(meetings[0])
    chosen: list[Sequence[int]] = []
    while len(chosen) < MOST_ROUNDS and (not chosen or np.ptp(total)):
        best = int(np.square(total + meetings).sum(axis=1).argmin())
        total += meetings[best]
        chosen.append(candidates[best])
    return chosen


def _circles(size: int) -> list[Sequence[int]]:
    if size <= LARGEST_FULL_SEARCH:
        return [(0, *rest) for rest in permutations(range(1, size))]
    chance = random.Random(0)  # `random()` is the one stream that Python promises never to change
    return [sorted(range(size), key=lambda _: chance.random()) for _ in range(SAMPLED_CIRCLES)]


def _meetings(circle: Sequence[int], players: int, seats: int) -> NDArray[np.int64]:
    """For each distance between places and each ordered pair of players: 1 if they stand that far apart."""
    position = np.argsort(circle)[:players]
    distance = ((position[:, None] - position) % len(circle))[~np.eye(players, dtype=bool)]
    return np.concatenate([distance == apart for apart in range(1, seats)]).astype(np.int64)
