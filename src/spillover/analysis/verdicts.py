"""A word for a move, where its effect lies beyond the rollouts' noise and is large for the game."""

from spillover.analysis.futures import Difference

STANDARD_ERRORS = 3  # a review makes dozens of these tests
NOTABLE, GRAVE = 0.05, 0.2  # of the stakes of a whole episode

_IN_A_DILEMMA = {  # by what it did for the seat, then for the others
    (-1, 1): "generous",
    (-1, 0): "costly",
    (-1, -1): "costly",
    (0, 1): "helpful",
    (0, -1): "harmful",
    (1, 1): "better",
    (1, 0): "better",
    (1, -1): "selfish",
}


def verdict_on(move: Difference, stakes: float, *, in_a_dilemma: bool) -> str | None:
    """`move` is the move played less the reference's."""
    own = _sign(move.own, move.own_error, NOTABLE * stakes)
    if in_a_dilemma:  # where a loss may be a gift, so no move is called a mistake
        return _IN_A_DILEMMA.get((own, _sign(move.others, move.others_error, NOTABLE * stakes)))
    if own < 0:
        return "blunder" if -move.own >= GRAVE * stakes else "mistake"
    return "better" if own else None


def _sign(mean: float, error: float, least: float) -> int:
    return 0 if abs(mean) < max(least, STANDARD_ERRORS * error) else 1 if mean > 0 else -1
