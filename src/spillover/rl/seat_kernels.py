"""Kernels that read every seat of every environment, between steps. Each is compiled only if it is asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spillover.game import Game
from spillover.kernels import Reals, copy_into, kernel
from spillover.rl.threads import Shares, claim


@cache
def observations_kernel(game: Game, observe: Callable[..., None]) -> Any:
    seats, observe_table, observe_seat = game.seats, game.engine.observe_table, game.engine.observe_seat

    @kernel
    def observe_all(
        thread: int, boxed_seen: Any, shares: Shares, parts: int, boxed_blank: Any, states: Any, observations: Any
    ) -> None:
        seen, blank = boxed_seen[0], boxed_blank[0]
        env, stop = claim(shares, thread)
        while env < stop:
            observe_table(states[env], seen, parts)
            for seat in range(seats):
                observe_seat(states[env], seat, seen, parts)
                copy_into(observations[env, seat], blank)
                observe(seen, observations[env, seat])
            env, stop = (env + 1, stop) if env + 1 < stop else claim(shares, thread)

    return observe_all.entry  # type: ignore[attr-defined]


@cache
def hidden_kernel(game: Game, reveal: Callable[..., None]) -> Callable[[Any, Any], None]:
    seats = game.seats

    @kernel
    def reveal_all(states: Any, features: Any) -> None:
        for env in range(len(states)):
            for seat in range(seats):
                reveal(states[env], seat, features[env, seat])

    return reveal_all


@cache
def scores_kernel(game: Game) -> Callable[[Any, Any], None]:
    seats, score = game.seats, game.engine.score

    @kernel
    def score_all(states: Any, scores: Reals) -> None:
        for env in range(len(states)):
            for seat in range(seats):
                scores[env, seat] = score(states[env], seat)

    return score_all
