"""Adding and removing bodies. Tufts never move, so their shade is counted here, and not on every tick."""

from spillover.games.ecos.constants import GRASS, SHADE_RADIUS
from spillover.games.ecos.records import WIDTH, State, load
from spillover.games.ecos.rules.chance import random_heading
from spillover.games.ecos.rules.geometry import NOWHERE
from spillover.kernels import Ints, inlined, kernel, lanes, popcount, u64


@kernel
def add_body(state: State, species: int, place: int, energy: int) -> None:
    """Put a body on the end of its list, and draw its heading."""
    bodies = state.bodies[species]
    index = u64(bodies.count)
    if species == GRASS:
        state.shade[index] = cast_shade(state, place, 1)
    bodies.place[index], bodies.energy[index], bodies.heading[index] = place, energy, random_heading(state)
    bodies.age[index] = bodies.cooldown[index] = 0
    bodies.count += 1


@kernel
def remove_body(state: State, species: int, index: int) -> None:
    """Take a body out of its list. The others keep their order."""
    bodies = state.bodies[species]
    place, last = bodies.place[index], bodies.count - 1
    close_gap(bodies.place, index, last)
    close_gap(bodies.energy, index, last)
    close_gap(bodies.age, index, last)
    close_gap(bodies.heading, index, last)
    close_gap(bodies.cooldown, index, last)
    bodies.place[last], bodies.count = NOWHERE, last
    if species == GRASS:
        close_gap(state.shade, index, last)
        cast_shade(state, place, -1)


@inlined
def close_gap(values: Ints, gap: int, last: int) -> None:
    for first in range(gap, last, WIDTH):
        lanes.store(values, first, load(values, first + 1))


@inlined
def cast_shade(state: State, place: int, change: int) -> int:
    """Change the shade of the tufts around a place, and count them."""
    grass, shaded = state.bodies[GRASS], 0
    for first in range(0, grass.count, WIDTH):
        near = lanes.squared_distance(load(grass.place, first), place) <= SHADE_RADIUS**2
        lanes.store(state.shade, first, load(state.shade, first) + lanes.where(near, change, 0))
        shaded += popcount(lanes.bits(near))
    return shaded
