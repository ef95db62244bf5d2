"""Playing bots to the end of an episode, from its start or from any state."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from spillover.bots.builtin import find_bot
from spillover.bots.turn_kernels import Choose, choice_kernel, install_kernel, moves_kernel, ticks_kernel
from spillover.engine import ALL_PARTS, BaseState
from spillover.game import Game
from spillover.kernels import Ints, Reals, Record, copy_into, inlined, kernel

Seeds = NDArray[np.int64]


@dataclass(frozen=True)
class Rollouts:
    """One table under one config. Its methods give the final scores, seeds by seats, and any thread may call them.

    A search for a bot's settings gives a `choose` of its own, and the settings as `players`.
    """

    game: Game
    params: Record
    choose: Choose
    players: Any
    parts: int = ALL_PARTS

    @classmethod
    def of(cls, game: Game, params: Record, bots: Sequence[str]) -> Self:
        parts = reduce(operator.or_, (find_bot(game, name).reads for name in bots))
        indices = np.array([list(game.bots).index(name) for name in bots])
        return cls(game, params, choice_kernel(game, frozenset(bots)), indices, parts)

    def play(self, seeds: Seeds, measures: NDArray[np.void] | None = None) -> NDArray[Any]:
        """The episodes with these seeds. `measures`, if it is not empty, is filled in too."""
        engine = self.game.engine
        return self._run(seeds, engine.state.array(0), engine.action.array(0), measures)

    def play_on(self, state: BaseState, actions: Sequence[tuple[int, ...]], seeds: Seeds) -> NDArray[Any]:
        """The state's next turn with these actions, and the rest by the bots, in the future that each seed draws."""
        moves = np.frombuffer(bytearray(np.array(actions, np.int32)), self.game.engine.action.dtype)
        return self._run(seeds, np.array([state.raw]), moves, None)

    def _run(self, seeds: Seeds, starts: NDArray[np.void], moves: NDArray[np.void], measures: Any) -> NDArray[Any]:
        engine = self.game.engine
        scores = np.zeros((len(seeds), engine.seats), engine.score_type)
        scratch = engine.state(), engine.seen(), engine.action.array(engine.seats)
        measures = engine.measures.array(0) if measures is None else measures
        roll_out = _rollout_kernel(self.game, self.choose)
        roll_out(self.params, seeds, starts, moves, self.players, self.parts, *scratch, scores, measures)
        return scores


@inlined
def _keep_the_future(state: Any, params: Any, seed: int) -> None:
    pass


@cache
def _rollout_kernel(game: Game, choose: Choose) -> Callable[..., None]:
    seats, move, install, run_ticks = game.seats, moves_kernel(game, choose), install_kernel(game), ticks_kernel(game)
    reset, redraw, observe_table = game.engine.reset, game.engine.redraw or _keep_the_future, game.engine.observe_table
    score, measure = game.engine.score, game.engine.measure

    @kernel
    def roll_out(
        params: Any,
        seeds: Ints,
        starts: Any,
        moves: Any,
        players: Any,
        parts: int,
        state: Any,
        seen: Any,
        actions: Any,
        scores: Reals,
        measures: Any,
    ) -> None:
        for episode in range(len(seeds)):
            seed, has_moves = seeds[episode], len(starts) > 0
            if has_moves:
                copy_into(state, starts[0])
                redraw(state, params, seed)
            else:
                reset(state, params, seed)
            while not state.done:
                if has_moves:
                    install(state, moves)
                else:
                    observe_table(state, seen, parts)
                    move(state, seed, players, parts, seen, actions)
                run_ticks(state)
                has_moves = False
            for seat in range(seats):
                scores[episode, seat] = score(state, seat)
            if len(measures):
                measure(state, measures[episode])

    return roll_out
