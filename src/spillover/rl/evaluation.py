"""A policy's figures as a solo league defines them, at a vector environment's pace."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spillover.bots.batch import seed_array, thread_count
from spillover.bots.sides import Opponent, Opponents, Policy, Seats, Sides, opponents_by_seat, seats_in
from spillover.errors import InputError
from spillover.game import Game
from spillover.rl.batch import MOST_ENVS, EnvBatch
from spillover.rl.encoding import Encoder
from spillover.rl.policies import check_policy
from spillover.rl.step_kernel import SEED_BITS
from spillover.util.intervals import mean_with_interval
from spillover.util.validation import whole_number

HELD_OUT_SEEDS = range(SEED_BITS + 1, SEED_BITS + 1001)  # no environment draws these, and a league tests on them
FIGURES = (("mean", "low", "high"), *((name, f"{name}_low", f"{name}_high") for name in ("gain", "spillover")))


def evaluate(
    game: str,
    policy: Policy,
    *,
    seeds: Iterable[int] = HELD_OUT_SEEDS,
    seat: Seats = "all",
    opponents: Opponents = None,
    encoding: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    num_envs: int = 1024,
    threads: int | None = 1,
) -> dict[str, Any]:
    """Play a function from a batch of observations to a batch of actions in each seat in turn, among the opponents.

    The result has its `mean` score, its `gain` over the opponent whose seat it took, and its `spillover` on the other
    seats, each with a 95% interval over seeds. A list of opponents has one for every seat of the game.
    """
    encoder = Encoder.resolve(game, variant, config, encoding)
    check_policy(policy)
    seats, all_seeds = seats_in(encoder.game, seat), _checked_seeds(encoder.game, seeds)
    background = opponents_by_seat(encoder.game, opponents, range(encoder.game.seats))
    num_envs, threads = whole_number("num_envs", num_envs, 1, MOST_ENVS), thread_count(threads)

    sums = np.zeros((len(FIGURES), len(all_seeds)))
    for start in range(0, len(all_seeds), num_envs):
        part = slice(start, start + num_envs)
        baseline = _final_scores(encoder, background, all_seeds[part], threads)
        for own in seats:
            scores = _final_scores(encoder, background | {own: policy}, all_seeds[part], threads)
            change = scores - baseline
            sums[:, part] += scores[:, own], change[:, own], np.delete(change, own, axis=1).sum(axis=1)

    figures: dict[str, Any] = {}
    for keys, by_seed in zip(FIGURES, sums, strict=True):  # episodes on one seed share its luck, so they count as one
        figures.update(zip(keys, mean_with_interval(by_seed / len(seats)), strict=True))
    return figures | {"seeds": len(all_seeds), "episodes": len(all_seeds) * len(seats)}


def _checked_seeds(game: Game, seeds: Iterable[int]) -> NDArray[np.int64]:
    ordered = np.sort(seed_array(game, seeds))
    if not len(ordered):
        raise InputError("An evaluation needs at least one seed.")
    if ordered[0] < 0:
        raise InputError(f"A seed must not be negative, as {ordered[0]} is.")
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise InputError(f"The seed {repeated[0]} is given twice, which would make the intervals too narrow.")
    return ordered


def _final_scores(
    encoder: Encoder, players: dict[int, Opponent], seeds: NDArray[np.int64], threads: int
) -> NDArray[np.float64]:
    """Seeds by seats. An environment that ends early plays on uncounted, so that a policy's batch keeps its shape."""
    count = len(seeds)
    scores, playing = np.empty((count, encoder.game.seats)), np.ones(count, np.bool_)
    no_choices = np.empty((count, 0, len(encoder.encoding.choices)), np.int64)
    with closing(EnvBatch(encoder, Sides((), players), count=count, threads=threads, record=False)) as batch:
        batch.reset(seeds)
        while playing.any():
            if (ended := playing & batch.step(no_choices).terminated).any():
                scores[ended], playing[ended] = batch.scores()[ended], False
    return scores
