"""Deaths and births."""

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import GRASS
from spillover.games.ecos.records import BIRTH, EATEN, STARVE, State
from spillover.games.ecos.rules.bodies import add_body, remove_body
from spillover.games.ecos.rules.chance import random_heading
from spillover.games.ecos.rules.geometry import clamped, direction_of, stepped, x_of, y_of
from spillover.games.ecos.rules.search import count_within, next_between
from spillover.kernels import EventLog, emit, i32, i64, inlined, kernel, u64


@kernel
def deaths(state: State, species: int, log: EventLog | None) -> None:
    bodies, tally = state.bodies[species], state.this_generation
    index, removed = 0, 0
    while True:
        index = next_between(bodies.energy, index, i64(bodies.count), EATEN, 0)
        if index >= bodies.count:
            return
        if bodies.energy[index] == EATEN:
            tally.eaten += 1
        else:
            tally.starved[species] += 1
            place = bodies.place[index]
            emit(log, STARVE, (i32(species), i32(index + removed), x_of(place), y_of(place), i32(bodies.age[index])))
        remove_body(state, species, index)
        removed += 1


@kernel
def births(state: State, species: int, log: EventLog | None) -> None:
    bodies, threshold = state.bodies[species], state.doctrine[species, c.THRESHOLD]
    parent, adults = -1, i64(bodies.count)
    while bodies.count < state.params.cap[species]:
        parent = next_between(bodies.energy, parent + 1, adults, i64(threshold), c.MOST_ENERGY[species])
        if parent >= adults:
            break
        place, energy = sow(state, u64(parent)) if species == GRASS else split(state, species, u64(parent))
        if energy:
            add_body(state, species, place, energy)
            state.this_generation.births[species] += 1
            home = bodies.place[parent]
            emit(log, BIRTH, (i32(species), x_of(place), y_of(place), i32(energy), x_of(home), y_of(home)))


@inlined
def sow(state: State, parent: int) -> tuple[int, int]:
    """Charge a tuft for a seed. Gives where it lands, and its energy: 0 if it fails."""
    grass, crowd_limit = state.bodies[GRASS], state.doctrine[GRASS, c.CROWD_LIMIT]
    place = scattered(state, grass.place[parent], i64(state.doctrine[GRASS, c.SEED_RANGE]))
    fails = crowd_limit > 0 and count_within(grass, place, c.SHADE_RADIUS**2) >= crowd_limit
    energy = 0 if fails else state.doctrine[GRASS, c.SEED_COST]
    grass.energy[parent] -= energy + c.SEED_LOSS
    return place, energy


@inlined
def split(state: State, species: int, parent: int) -> tuple[int, int]:
    """Halve an animal. Gives its child's place and energy."""
    bodies = state.bodies[species]
    half = (bodies.energy[parent] - c.SPLIT_OVERHEAD) // 2
    bodies.energy[parent] = half
    return scattered(state, bodies.place[parent], c.CHILD_DISTANCE), half


@inlined
def scattered(state: State, place: int, distance: int) -> int:
    landing = stepped(place, direction_of(random_heading(state)), distance)
    return clamped(landing, state.params.width, state.params.height)
