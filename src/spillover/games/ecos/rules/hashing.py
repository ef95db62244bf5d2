"""The original's running hash: FNV-1a over every body of every frame, each number as eight little-endian bytes."""

from spillover.games.ecos.constants import SPECIES
from spillover.games.ecos.records import State
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.kernels import i64, inlined, kernel, u64

FNV_OFFSET, FNV_PRIME = u64(0xCBF29CE484222325), u64(0x100000001B3)
PRIME_TO_THE_SEVENTH = u64(pow(int(FNV_PRIME), 7, 2**64))


@kernel
def update_hash(state: State) -> None:
    running = state.hash if state.tick else FNV_OFFSET
    for species in range(SPECIES):
        bodies = state.bodies[species]
        running = feed(running, i64(bodies.count))
        for index in range(u64(bodies.count)):
            place = bodies.place[index]
            for value in (i64(x_of(place)), i64(y_of(place)), i64(bodies.energy[index]), i64(bodies.age[index])):
                running = feed(running, value)
            running = feed(feed(running, i64(bodies.heading[index])), i64(bodies.cooldown[index]))
    state.hash = running


@inlined
def feed(running: int, value: int) -> int:
    if 0 <= value < 2**16:  # a zero byte only multiplies by the prime, so the six high ones make one product
        return ((running ^ u64(value & 0xFF)) * FNV_PRIME ^ u64(value >> 8)) * PRIME_TO_THE_SEVENTH
    for shift in range(0, 64, 8):
        running = (running ^ u64(value >> shift & 0xFF)) * FNV_PRIME
    return running
