"""The compiled half of a game: its records and the kernels over them.

An episode, a batch and the browser all drive an engine in the same way:

    reset, update_hash
    until state.done:
        observe_table; for each seat: observe_seat, and a bot or a player chooses an action
        for each seat: act
        tick, update_hash, until tick returns true
        state.turn += 1

A batch leaves out update_hash and the event log, so the rules may depend on neither.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from spillover.kernels import EventLog, Record, integer, integers, kernel, nested_array
from spillover.util.validation import whole_number

ALL_PARTS = -1
LONGEST_STRETCH = 64


class BaseState(Record):
    """All that the rules remember. It holds no text and no long history, because a trainer keeps thousands."""

    turn = integer()  # turns finished; the driver counts them
    tick = integer()  # ticks run
    done = integer()  # not zero once the rules have ended the episode
    hash = integer(np.uint64)


class BaseSeen(Record):
    """What one seat can know: nothing that its view does not show. Bots and learners read this, never the state."""

    turn = integer()  # turns finished
    place = integer()  # differs from seat to seat: the seat's number, or what the view has in its stead


class BaseAction(Record):
    """One seat's choice for a turn. Every field is `int32`, so that it can be stored and sent as flat integers."""

    @classmethod
    def from_integers(cls, flat: Iterable[int]) -> Self:
        return cls.from_bytes(array("i", flat).tobytes())

    def to_integers(self) -> tuple[int, ...]:
        return tuple(self._memory.cast("i"))


class Stretch(Record):
    """Ticks that are run in one call, since a call from Python takes longer than many a tick."""

    count = integer()
    hashes = integers(np.uint64, LONGEST_STRETCH)


@dataclass(frozen=True, eq=False, kw_only=True)
class Engine:
    seats: int

    state: type[BaseState]
    seen: type[BaseSeen]
    action: type[BaseAction]
    measures: type[Record]
    """What an episode came to, besides its scores. A field is one number, or an array with one for each seat."""

    action_limits: Mapping[str, tuple[int, int]]
    """The least and greatest value of each field of an action. Any action within them is safe in any state."""

    score_type: type[np.int64] | type[np.float64]

    reset: Callable[[Any, Any, int], None]
    """`reset(state, params, seed)` sets up an episode, whatever the record held before."""

    observe_table: Callable[[Any, Any, int], None]
    """`observe_table(state, seen, parts)` fills in what all seats see. It may skip what the bits of `parts` omit."""

    observe_seat: Callable[[Any, int, Any, int], None]
    """`observe_seat(state, seat, seen, parts)` replaces the previous seat's private part of `seen` by this one's."""

    act: Callable[[Any, int, Any], bool]
    """`act(state, seat, action)` installs an action, and tells whether the rules had to correct it."""

    tick: Callable[[Any, EventLog | None], bool]
    """`tick(state, log)` runs one tick, and tells whether the turn is over. The last tick also sets `state.done`."""

    update_hash: Callable[[Any], None]
    """`update_hash(state)` brings `state.hash` up to date, at tick 0 and after each tick."""

    score: Callable[[Any, int], float]
    """`score(state, seat)` is the seat's score if the episode ended now."""

    measure: Callable[[Any, Any], None]
    """`measure(state, measures)`."""

    redraw: Callable[[Any, Any, int], None] | None = None
    """`redraw(state, params, seed)` draws afresh all chance that is still to come, and changes nothing else.

    Without it, a review has only the one future that the state holds.
    """

    acts_unseen: bool = False
    """`act` changes nothing that `observe_seat` shows another seat. A batch then need not keep the turn's actions."""

    @cached_property
    def flat_limits(self) -> list[tuple[int, int]]:
        """The limits of each of an action's flat integers."""
        dtype = self.action.dtype
        return [self.action_limits[name] for name in dtype.names or () for _ in range(dtype[name].itemsize // 4)]

    def accepts(self, flat: tuple[int, ...]) -> bool:
        """Whether these flat integers are an action within the limits."""
        return len(flat) == len(self.flat_limits) and all(
            low <= value <= high for value, (low, high) in zip(flat, self.flat_limits, strict=True)
        )

    @cached_property
    def install(self) -> Callable[[Any, Sequence[tuple[int, ...]]], list[int]]:
        """`install(state, actions)` takes every seat's flat integers, and tells for each whether it was corrected."""
        seats, act = self.seats, self.act

        class Table(BaseAction):
            actions = nested_array(self.action, seats)
            corrected = integers(np.int32, seats)

        @kernel
        def act_all(state: Any, table: Table) -> None:
            for seat in range(seats):
                table.corrected[seat] = act(state, seat, table.actions[seat])

        def install(state: Any, actions: Sequence[tuple[int, ...]]) -> list[int]:
            act_all(state, table := Table.from_integers([*chain(*actions), *[False] * seats]))
            return table.corrected.tolist()

        return install

    @cached_property
    def run_ticks(self) -> Callable[[Any, EventLog, int, Stretch], bool]:
        """`run_ticks(state, log, most, stretch)` runs and hashes up to `most` ticks, and tells if the turn is over."""
        tick, update_hash = self.tick, self.update_hash

        @kernel
        def run_ticks(state: Any, log: EventLog, most: int, stretch: Stretch) -> bool:
            stretch.count, turn_is_over = 0, False
            while stretch.count < most and not turn_is_over:
                turn_is_over = bool(tick(state, log))
                update_hash(state)
                stretch.hashes[stretch.count] = state.hash
                stretch.count += 1
            return turn_is_over

        return run_ticks


def within(value: object, low: int, high: int) -> int:
    """Check a number from outside before a kernel uses it as an index."""
    return whole_number("A number in it", value, low, high)
