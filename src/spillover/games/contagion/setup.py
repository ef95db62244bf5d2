"""The only chance in Contagion: who governs where, where the outbreak starts, and when the new strain comes."""

import numpy as np

from spillover.games.contagion.constants import (
    EARLIEST_STRAIN_WEEK,
    INITIAL_INFECTED,
    LATEST_STRAIN_WEEK,
    OUTBREAK_INFECTED,
    POPULATION,
    REGIONS,
)
from spillover.games.contagion.records import Params, State
from spillover.games.contagion.rules import publish_report
from spillover.kernels import Ints, clear, i64, inlined, kernel, table, u64

Stream = tuple[int, int]  # the two words of xoroshiro128+ (55, 14, 36), as in Nim's std/random

JUMP = 0xD86B048B86AA9922_BEAC0467EBA5FACB
ALL_ONES = u64(2**64 - 1)
MOST_DRAWS = 22


@kernel
def reset(state: State, params: Params, seed: int) -> None:
    clear(state)
    state.weeks, state.announce_strain = params.weeks, params.announce_strain
    stream = seeded(seed)
    for seat in range(REGIONS):
        state.position[seat] = seat
    for seat in range(REGIONS - 1, 0, -1):
        stream, other = up_to(stream, seat)
        state.position[seat], state.position[other] = state.position[other], state.position[seat]
    stream, state.outbreak = up_to(stream, REGIONS - 1)
    stream, delay = up_to(stream, LATEST_STRAIN_WEEK - EARLIEST_STRAIN_WEEK)
    state.strain_week = EARLIEST_STRAIN_WEEK + delay
    for position in range(REGIONS):
        region = state.regions[position]
        region.infected = INITIAL_INFECTED + (OUTBREAK_INFECTED if position == state.outbreak else 0)
        region.susceptible = POPULATION - region.infected
        publish_report(region, 0)


@inlined
def advance(stream: Stream) -> Stream:
    first, mixed = stream[0], stream[0] ^ stream[1]
    return (first << u64(55) | first >> u64(9)) ^ mixed ^ mixed << u64(14), mixed << u64(36) | mixed >> u64(28)


def _jump_table() -> Ints:
    """The stream that seeding gives a number with one hex digit set: by word, the digit's place, and its value."""
    numbers = np.arange(16) << np.arange(0, 64, 4)[:, None]
    stream = np.array([numbers >> 16, numbers & 0xFFFF]).view(np.uint64)
    jumped = np.zeros_like(stream)
    for bit in range(128):
        if JUMP >> bit & 1:
            jumped ^= stream
        stream = np.array(advance.py_func(stream))  # type: ignore[attr-defined]
    return table(jumped, np.uint64)


JUMPED = _jump_table()


@inlined
def seeded(seed: int) -> Stream:
    """Seeding jumps 2**64 draws ahead. That only shifts and xors, so a number's digits can jump one by one."""
    mixed = u64(seed * 7919 + 17)
    first = second = u64(0)
    for place in range(16):
        digit = mixed >> u64(4 * place) & u64(15)
        first, second = first ^ JUMPED[0, place, digit], second ^ JUMPED[1, place, digit]
    return advance((first, second))


@inlined
def up_to(stream: Stream, highest: int) -> tuple[Stream, int]:
    """The stream moved on, and a number from 0 to `highest`."""
    for _ in range(MOST_DRAWS):
        output, stream = stream[0] + stream[1], advance(stream)
        if output <= ALL_ONES - ALL_ONES % u64(highest):
            break
    return stream, i64(output % u64(highest + 1))
