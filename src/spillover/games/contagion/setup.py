"""The only chance in Contagion: who governs where, where the outbreak starts, and when the new strain comes."""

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
from spillover.kernels import clear, i64, inlined, kernel, u64

Stream = tuple[int, int]  # the two words of xoroshiro128+ (55, 14, 36), as in Nim's std/random

JUMP = (u64(0xBEAC0467EBA5FACB), u64(0xD86B048B86AA9922))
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


@kernel
def seeded(seed: int) -> Stream:
    mixed = seed * 7919 + 17
    stream = u64(mixed >> 16), u64(mixed & 0xFFFF)
    first = second = u64(0)
    for word in JUMP:
        for bit in range(64):
            if word >> u64(bit) & u64(1):
                first, second = first ^ stream[0], second ^ stream[1]
            stream = advance(stream)
    return advance((first, second))


@inlined
def advance(stream: Stream) -> Stream:
    first, mixed = stream[0], stream[0] ^ stream[1]
    return rotate_left(first, 55) ^ mixed ^ mixed << u64(14), rotate_left(mixed, 36)


@inlined
def rotate_left(word: int, bits: int) -> int:
    return word << u64(bits) | word >> u64(64 - bits)


@inlined
def up_to(stream: Stream, highest: int) -> tuple[Stream, int]:
    """The stream moved on, and a number from 0 to `highest`."""
    for _ in range(MOST_DRAWS):
        output, stream = stream[0] + stream[1], advance(stream)
        if output <= ALL_ONES - ALL_ONES % u64(highest):
            break
    return stream, i64(output % u64(highest + 1))
