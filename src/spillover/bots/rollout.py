"""Kernels that seat a game's bots at its engine. They are built once for each game, with its kernels compiled in."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from spillover.game import Bot, Game
from spillover.kernels import Ints, Reals, clear, inlined, kernel
from spillover.kernels.dice import dice_for

Function = TypeVar("Function", bound=Callable[..., Any])
NOT_A_BOT = -1


def specialised(label: str, *, inline: bool = False) -> Callable[[Function], Function]:
    """Compile a closure under a name of its own. Code from the cache is linked by name, so no two may share one."""

    def decorate(function: Function) -> Function:
        function.__qualname__ = f"{label}.{function.__name__}"
        return inlined(function) if inline else kernel(function)

    return decorate


def _bot_switch(game: Game, bots: Sequence[Bot]) -> Callable[[int, Any, Any, int], None]:
    """A kernel that runs the bot with a given index: a chain of ifs, which LLVM folds into one switch."""
    index, last = len(bots) - 1, bots[-1].choose
    earlier = _bot_switch(game, bots[:-1]) if index else _no_bot

    @specialised(f"{game.name}.bot{index}", inline=True)
    def choose(bot: int, seen: Any, action: Any, dice: int) -> None:
        if bot == index:
            last(seen, action, dice)
        else:
            earlier(bot, seen, action, dice)

    return choose


@inlined
def _no_bot(bot: int, seen: Any, action: Any, dice: int) -> None:
    pass


@cache
def bots_kernel(game: Game) -> Callable[[Any, int, Ints, int, Any, Any], None]:
    """`ask_bots(state, seed, bots, parts, seen, actions)`. It leaves the table's part of `seen` filled in."""
    seats, choose = game.seats, _bot_switch(game, list(game.bots.values()))
    observe_table, observe_seat = game.engine.observe_table, game.engine.observe_seat

    @specialised(game.name, inline=True)
    def ask_bots(state: Any, seed: int, bots: Ints, parts: int, seen: Any, actions: Any) -> None:
        observe_table(state, seen, parts)
        for seat in range(seats):
            if bots[seat] != NOT_A_BOT:
                observe_seat(state, seat, seen, parts)
                clear(actions[seat])
                choose(bots[seat], seen, actions[seat], dice_for(seed, seen.place, seen.turn))

    return ask_bots


@cache
def turn_kernel(game: Game) -> Callable[[Any, Any], None]:
    """`play_turn(state, actions)`."""
    seats, act, tick = game.seats, game.engine.act, game.engine.tick

    @specialised(game.name, inline=True)
    def play_turn(state: Any, actions: Any) -> None:
        for seat in range(seats):
            act(state, seat, actions[seat])
        while not tick(state, None):
            pass
        state.turn += 1

    return play_turn


@cache
def episodes_kernel(game: Game) -> Callable[..., None]:
    seats, ask_bots, play_turn = game.seats, bots_kernel(game), turn_kernel(game)
    reset, score, measure = game.engine.reset, game.engine.score, game.engine.measure

    @specialised(game.name)
    def play_episodes(
        params: Any,
        seeds: Ints,
        bots: Ints,
        parts: int,
        state: Any,
        seen: Any,
        actions: Any,
        scores: Reals,
        measures: Any,
    ) -> None:
        for episode in range(len(seeds)):
            reset(state, params, seeds[episode])
            while not state.done:
                ask_bots(state, seeds[episode], bots, parts, seen, actions)
                play_turn(state, actions)
            for seat in range(seats):
                scores[episode, seat] = score(state, seat)
            if len(measures):
                measure(state, measures[episode])

    return play_episodes
