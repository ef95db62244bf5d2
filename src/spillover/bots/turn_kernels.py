"""The parts of a turn among bots, as kernels. They are built once for each game, with its own kernels compiled in."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from spillover.game import Bot, Game
from spillover.kernels import Ints, clear, inlined, on_stack
from spillover.kernels.dice import dice_for

Choose = Callable[[Any, int, Any, Any, int], None]
"""The kernel `choose(players, seat, seen, action, dice)`. `players` is whatever tells it who sits where."""


@cache
def choice_kernel(game: Game, seated: frozenset[str]) -> Choose:
    """For these built-in bots. `players` holds each seat's, by its index in the game's `bots`.

    A bot that is not seated costs compile time, but so does each new choice of bots, so there are three.
    """
    small = frozenset(name for name, bot in game.bots.items() if not bot.large)
    choices = frozenset([game.fallback_bot]), small, frozenset(game.bots)
    return _choice_among(game, next(filter(seated.issubset, choices)))


@cache
def _choice_among(game: Game, names: frozenset[str]) -> Choose:
    switch = _bot_switch([(index, bot) for index, (name, bot) in enumerate(game.bots.items()) if name in names])

    @inlined
    def choose_by_index(players: Ints, seat: int, seen: Any, action: Any, dice: int) -> None:
        switch(players[seat], seen, action, dice)

    return choose_by_index


def _bot_switch(bots: Sequence[tuple[int, Bot]]) -> Callable[[int, Any, Any, int], None]:
    """A kernel that runs the bot with a given index: a chain of ifs, which LLVM folds into one switch."""
    index, first = bots[0][0], bots[0][1].choose
    rest = _bot_switch(bots[1:]) if bots[1:] else None

    @inlined
    def only(bot: int, seen: Any, action: Any, dice: int) -> None:
        first(seen, action, dice)

    @inlined
    def first_or_rest(bot: int, seen: Any, action: Any, dice: int) -> None:
        if bot == index:
            first(seen, action, dice)
        else:
            rest(bot, seen, action, dice)  # type: ignore[misc]

    return first_or_rest if rest else only


@cache
def ask_kernel(game: Game, choose: Choose) -> Callable[[Any, int, Any, int, int, Any, Any], None]:
    """`ask(state, seed, players, seat, parts, seen, action)`, once the table's part of `seen` is filled in."""
    observe_seat = game.engine.observe_seat

    @inlined
    def ask(state: Any, seed: int, players: Any, seat: int, parts: int, seen: Any, action: Any) -> None:
        observe_seat(state, seat, seen, parts)
        clear(action)
        choose(players, seat, seen, action, dice_for(seed, seen.place, seen.turn))

    return ask


@cache
def install_kernel(game: Game) -> Callable[[Any, Any], None]:
    """`install(state, actions)`."""
    seats, act = game.seats, game.engine.act

    @inlined
    def install(state: Any, actions: Any) -> None:
        for seat in range(seats):
            act(state, seat, actions[seat])

    return install


@cache
def moves_kernel(game: Game, choose: Choose) -> Callable[[Any, int, Any, int, Any, Any], None]:
    """`move(state, seed, players, parts, seen, actions)` asks every seat, and installs. `actions` is scratch."""
    seats, ask, install = game.seats, ask_kernel(game, choose), install_kernel(game)
    act, blank_action = game.engine.act, on_stack(game.engine.action)

    @inlined
    def move_together(state: Any, seed: int, players: Any, parts: int, seen: Any, actions: Any) -> None:
        for seat in range(seats):
            ask(state, seed, players, seat, parts, seen, actions[seat])
        install(state, actions)

    @inlined
    def move_in_turn(state: Any, seed: int, players: Any, parts: int, seen: Any, actions: Any) -> None:
        action = blank_action()  # it stays in registers, and what the bots never set costs nothing
        for seat in range(seats):
            ask(state, seed, players, seat, parts, seen, action)
            act(state, seat, action)

    return move_in_turn if game.engine.acts_unseen else move_together


@cache
def ticks_kernel(game: Game) -> Callable[[Any], None]:
    """`run_ticks(state)` plays out a turn whose actions are installed."""
    tick = game.engine.tick

    @inlined
    def run_ticks(state: Any) -> None:
        while not tick(state, None):
            pass
        state.turn += 1

    return run_ticks
