"""Comparing two moves in one position, by playing both out on the same draws of the chance still to come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from spillover.bots.builtin import bot_of, find_bot
from spillover.bots.rollout import Rollouts
from spillover.config import BaseConfig
from spillover.errors import InputError
from spillover.game import Game
from spillover.kernels import Record
from spillover.match import AnyMatch
from spillover.study import study_of

Action = tuple[int, ...]
Scores = NDArray[np.float64]
"""Futures by seats."""

EPISODES_FOR_THE_STAKES = 48


class Difference(NamedTuple):
    """What one move comes to less another: for the seat that makes it, and for the sum of the other seats."""

    own: float
    own_error: float
    others: float
    others_error: float
    by_seat: list[float]
    """Of the others. The seat's own entry is 0."""

    @classmethod
    def of(cls, differences: Scores, seat: int) -> Self:
        own, others = differences[:, seat], differences * (np.arange(differences.shape[1]) != seat)
        return cls(*_mean_and_error(own), *_mean_and_error(others.sum(axis=1)), others.mean(axis=0).tolist())


def _mean_and_error(values: Scores) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else 0.0


@dataclass(frozen=True)
class Futures:
    """From one position on, `bots` play the seats. Any thread may use it."""

    game: Game
    position: AnyMatch
    bots: Sequence[str]
    count: int

    def after(self, actions: Sequence[Action]) -> Scores:
        """The final scores, when the next turn is played with these actions."""
        config, turn = self.position.config, len(self.position.turns)
        # By seed and turn alone, so that every move, and every process, meets the same futures.
        words = np.random.SeedSequence([config.seed % 2**64, turn]).generate_state(self.count, np.uint64)
        seeds = words.view(np.int64) if self.game.engine.redraw else np.array([config.seed])
        rollouts = Rollouts.of(self.game, config.params(), self.bots)
        return rollouts.play_on(self.position.state, actions, seeds).astype(float)


def with_action(actions: Sequence[Action], seat: int, action: Action) -> list[Action]:
    return [action if number == seat else other for number, other in enumerate(actions)]


def reference_for(game: Game, config: BaseConfig, given: str | None) -> str:
    """The bot whose moves are the yardstick."""
    study = study_of(game)
    if given is None and not study.fair_bot(config) and study.expert_bot not in game.bots:
        raise InputError(f"{game.name} has no expert bot. Name a reference: {', '.join(game.bots)}.")
    name = (study.fair_bot(config) or study.expert_bot) if given is None else given
    find_bot(game, name)
    return name


def bots_playing_on(game: Game, match: AnyMatch, turn: int, seat: int, reference: str) -> list[str]:
    """Built-in bots stay themselves. The reference takes the seat, and stands in for everyone else."""
    players = enumerate(match.players_in(turn))
    return [(number != seat and bot_of(game, player)) or reference for number, player in players]


def stakes_of(game: Game, config: BaseConfig) -> float:
    """How much play matters: how far the expert's score typically lies from the fallback bot's, in an episode."""
    params = config.params()
    return _stakes(game, type(params).from_bytes, params.raw.tobytes())


def _best_bot(game: Game) -> str:
    """In a game with no expert, its last bot that is not the fallback will do for a scale."""
    others = [name for name in game.bots if name != game.fallback_bot] or [game.fallback_bot]
    return study_of(game).expert_bot if study_of(game).expert_bot in game.bots else others[-1]


@lru_cache(256)
def _stakes(game: Game, read_params: Callable[[bytes], Record], data: bytes) -> float:
    def scores(bots: Sequence[str], seeds: NDArray[np.int64]) -> Scores:
        return Rollouts.of(game, read_params(data), bots).play(seeds).astype(float)

    bot, usual, gaps = _best_bot(game), [game.fallback_bot] * game.seats, []
    for seat, seeds in enumerate(np.array_split(np.arange(EPISODES_FOR_THE_STAKES), game.seats)):
        gaps += [*(scores([*usual[:seat], bot, *usual[seat + 1 :]], seeds) - scores(usual, seeds))[:, seat]]
    return float(np.sqrt(np.mean(np.square(gaps)))) or 1.0
