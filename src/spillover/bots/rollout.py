"""Kernels that seat a game's bots at its engine. They are built once for each game, with its kernels compiled in."""

from collections.abc import Callable, Iterable, Sequence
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


def seats_large_bots(game: Game, names: Iterable[str]) -> bool:
    return any(game.bots[name].large for name in names)


def label_of(game: Game, large_bots: bool) -> str:
    return f"{game.name}.large" if large_bots else game.name


def _bot_switch(label: str, bots: Sequence[tuple[int, Bot]]) -> Callable[[int, Any, Any, int], None]:
    """A kernel that runs the bot with a given index: a chain of ifs, which LLVM folds into one switch."""
    if not bots:
        return _no_bot
    index, last, earlier = bots[-1][0], bots[-1][1].choose, _bot_switch(label, bots[:-1])

    @specialised(f"{label}.bot{index}", inline=True)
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
def bots_kernel(game: Game, large_bots: bool) -> Callable[[Any, int, Ints, int, Any, Any], None]:
    """`ask_bots(state, seed, bots, parts, seen, actions)`. It leaves the table's part of `seen` filled in."""
    label, seats = label_of(game, large_bots), game.seats
    choose = _bot_switch(
        label, [(index, bot) for index, bot in enumerate(game.bots.values()) if large_bots or not bot.large]
    )
    observe_table, observe_seat = game.engine.observe_table, game.engine.observe_seat

    @specialised(label, inline=True)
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
def episodes_kernel(game: Game, large_bots: bool) -> Callable[..., None]:
    seats, ask_bots, play_turn = game.seats, bots_kernel(game, large_bots), turn_kernel(game)
    reset, score, measure = game.engine.reset, game.engine.score, game.engine.measure

    @specialised(label_of(game, large_bots))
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
