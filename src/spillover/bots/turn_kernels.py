"""The parts of a turn among bots, as kernels. They are built once for each game, with its own kernels compiled in."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from spillover.game import Bot, Game
from spillover.kernels import Ints, clear, inlined, kernel
from spillover.kernels.dice import dice_for

Function = TypeVar("Function", bound=Callable[..., Any])
Choose = Callable[[Any, int, Any, Any, int], None]
"""The kernel `choose(players, seat, seen, action, dice)`. `players` is whatever tells it who sits where."""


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
def choice_kernel(game: Game, large_bots: bool) -> Choose:
    """For built-in bots. `players` holds each seat's, by its index in the game's `bots`."""
    label = label_of(game, large_bots)
    bots = [(index, bot) for index, bot in enumerate(game.bots.values()) if large_bots or not bot.large]
    switch = _bot_switch(label, bots)

    @specialised(label, inline=True)
    def choose_by_index(players: Ints, seat: int, seen: Any, action: Any, dice: int) -> None:
        switch(players[seat], seen, action, dice)

    return choose_by_index


@cache
def ask_kernel(game: Game, choose: Choose) -> Callable[[Any, int, Any, int, int, Any, Any], None]:
    """`ask(state, seed, players, seat, parts, seen, action)`, once the table's part of `seen` is filled in."""
    observe_seat = game.engine.observe_seat

    @specialised(f"{game.name}.{choose.__qualname__}", inline=True)
    def ask(state: Any, seed: int, players: Any, seat: int, parts: int, seen: Any, action: Any) -> None:
        observe_seat(state, seat, seen, parts)
        clear(action)
        choose(players, seat, seen, action, dice_for(seed, seen.place, seen.turn))

    return ask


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
