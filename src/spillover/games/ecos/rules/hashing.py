"""The original's running hash: FNV-1a over every body of every frame, each number as eight little-endian bytes."""

import numpy as np

from spillover.games.ecos.constants import SPECIES
from spillover.games.ecos.records import State
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.kernels import i64, inlined, kernel, table, u64

FNV_OFFSET, FNV_PRIME = u64(0xCBF29CE484222325), u64(0x100000001B3)

# A zero byte only multiplies by the prime, so a run of them makes one product.
PRIME_TO_THE = table([pow(int(FNV_PRIME), power, 2**64) for power in range(17)], np.uint64)


@kernel
def update_hash(state: State) -> None:
    running = state.hash if state.tick else FNV_OFFSET
    for species in range(SPECIES):
        bodies = state.bodies[species]
        running = feed(running, i64(bodies.count))
        for index in range(u64(bodies.count)):
            place, heading, cooldown = bodies.place[index], bodies.heading[index], bodies.cooldown[index]
            running = feed(feed(running, i64(x_of(place))), i64(y_of(place)))
            running = feed_small(feed_small(running, i64(bodies.energy[index])), i64(bodies.age[index]))
            if heading or cooldown:
                running = feed_small(feed_small(running, i64(heading)), i64(cooldown))
            else:
                running *= PRIME_TO_THE[16]
    state.hash = running


@inlined
def feed_small(running: int, value: int) -> int:
    """As `feed`, for a number that seldom has a second byte."""
    return (running ^ u64(value)) * PRIME_TO_THE[8] if 0 <= value < 2**8 else feed(running, value)


@inlined
def feed(running: int, value: int) -> int:
    if 0 <= value < 2**16:
        return ((running ^ u64(value & 0xFF)) * FNV_PRIME ^ u64(value >> 8)) * PRIME_TO_THE[7]
    for shift in range(0, 64, 8):
        running = (running ^ u64(value >> shift & 0xFF)) * FNV_PRIME
    return running
