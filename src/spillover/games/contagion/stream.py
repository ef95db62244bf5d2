"""The original's random numbers: xoroshiro128+ (55, 14, 36), seeded and drawn from as in Nim's std/random."""

import numpy as np

from spillover.kernels import Ints, i64, inlined, table, u64

Stream = tuple[int, int]

JUMP = 0xD86B048B86AA9922_BEAC0467EBA5FACB
ALL_ONES = u64(2**64 - 1)
MOST_DRAWS = 22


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
