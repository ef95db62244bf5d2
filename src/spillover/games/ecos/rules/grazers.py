"""The grazers' part of a tick. All of them look before any eats or moves."""

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import GRASS, GRAZERS, PREDATORS
from spillover.games.ecos.records import State, full
from spillover.games.ecos.rules import search
from spillover.games.ecos.rules.geometry import (
    ARCTANGENT,
    blend,
    direction_of,
    heading_at,
    offset,
    packed,
    place_at,
    quotient,
    slope_of,
    squared_distance,
    stepped,
    towards,
    unit,
    unpacked,
)
from spillover.games.ecos.rules.scratch import Notes
from spillover.kernels import i32, i64, inlined, kernel, lanes, u64

GRAZING = 0  # a speed


@kernel
def grazers_look(state: State, notes: Notes) -> None:
    """Settle each grazer's speed, which tells what it does, and the way that it wants to go."""
    grazers, predators = state.bodies[GRAZERS], state.bodies[PREDATORS]
    fright = state.doctrine[GRAZERS, c.FLEE_RANGE] ** 2 - 1  # the one radius that leaves out its own edge
    search.survey_company(grazers, c.CROWD_RADIUS, c.STEERING_RADIUS, notes.company)
    search.count_around_each(grazers, predators, fright, notes.predators_near)
    find_tufts(state, notes)
    tufts = state.bodies[GRASS].place
    goals = notes.tufts.nearest_favourite if notes.tufts.favourites else notes.tufts.nearest
    for grazer in range(u64(grazers.count)):
        place = grazers.place[grazer]
        if notes.predators_near[grazer]:
            threat = search.nearest_within(predators.place, predators.count, place, fright)
            notes.speed[grazer] = c.MANY_EYES_SPEED if notes.company.crowd[grazer] >= c.MANY_EYES else c.FLEE_SPEED
            notes.way[grazer] = offset(predators.place[u64(threat)], place)
        else:
            out_of_reach = squared_distance(place, tufts[u64(notes.tufts.nearest[grazer])]) > c.FEEDING_RADIUS**2
            notes.speed[grazer] = c.WALK_SPEED * out_of_reach
            notes.way[grazer] = offset(place, tufts[u64(goals[grazer])])
    lanes.store(notes.speed, grazers.count, full(GRAZING))  # so that the padding stays NOWHERE
    lanes.store(notes.way, grazers.count, full(0))


@inlined
def find_tufts(state: State, notes: Notes) -> None:
    """The favourites are the tufts that are worth a walk."""
    grass, grazers, tufts = state.bodies[GRASS], state.bodies[GRAZERS], notes.tufts
    worth_a_walk = c.RICH_BITES * state.doctrine[GRAZERS, c.BITE]
    front, back = 0, grass.count - 1
    for tuft in range(u64(grass.count)):
        tufts.order[u64(front)] = tufts.order[u64(back)] = tuft  # only one end moves on, which spares a branch
        rich = grass.energy[tuft] >= worth_a_walk
        front, back = front + rich, back - (not rich)
    tufts.favourites = front
    if max(state.params.width, state.params.height) <= search.LONGEST_NARROW_SIDE:
        search.nearest_to_each_narrow(grazers, grass, tufts)
    else:
        search.nearest_to_each_wide(grazers, grass, tufts)


@kernel
def grazers_eat(state: State, notes: Notes) -> None:
    grass, grazers = state.bodies[GRASS], state.bodies[GRAZERS]
    bite = state.doctrine[GRAZERS, c.BITE]
    for grazer in range(u64(grazers.count)):
        tuft = u64(notes.tufts.nearest[grazer])
        notes.bite[grazer] = min(bite, max(0, grass.energy[tuft])) * (notes.speed[grazer] == GRAZING)
        grass.energy[tuft] -= notes.bite[grazer]
    lanes.store(notes.bite, grazers.count, full(0))
    for grazer in range(search.padded(grazers.count)):
        food = quotient(notes.bite[grazer] * c.CONVERSION_PERCENT, 100)
        grazers.energy[grazer] = min(i32(c.MOST_ENERGY[GRAZERS]), i32(grazers.energy[grazer] + food))


@kernel
def grazers_steer(state: State, notes: Notes) -> None:
    """Turn each way into a direction, bent toward the herd for a walker.

    With no branch, the loops are vectorised. Each has one slow root, so that the processor can overlap its rounds.
    """
    grazers, company, padded = state.bodies[GRAZERS], notes.company, search.padded(state.bodies[GRAZERS].count)
    herd = state.doctrine[GRAZERS, c.HERD]
    for grazer in range(padded):
        notes.way[grazer] = packed(unit(*unpacked(notes.way[grazer])))
    for grazer in range(padded):
        others = max(i32(1), company.herd[grazer])
        centre = place_at(quotient(company.herd_xs[grazer], others), quotient(company.herd_ys[grazer], others))
        notes.herd_way[grazer] = packed(towards(grazers.place[grazer], centre))
    for grazer in range(padded):
        bent = packed(blend(unpacked(notes.way[grazer]), unpacked(notes.herd_way[grazer]), herd))
        herding = (notes.speed[grazer] == c.WALK_SPEED) & (company.herd[grazer] > 0) & (herd > 0)
        notes.way[grazer] = bent if herding else notes.way[grazer]


@kernel
def grazers_turn(state: State, notes: Notes) -> None:
    """`heading_of` each way, in three loops, since only the look-up in the middle cannot be vectorised."""
    grazers = state.bodies[GRAZERS]
    for grazer in range(search.padded(grazers.count)):
        notes.angle[grazer] = slope_of(unpacked(notes.way[grazer]))
    for grazer in range(u64(grazers.count)):
        notes.angle[grazer] = ARCTANGENT[u64(notes.angle[grazer])]
    for grazer in range(search.padded(grazers.count)):
        turned = heading_at(unpacked(notes.way[grazer]), notes.angle[grazer])
        turns = (notes.way[grazer] != 0) & (notes.speed[grazer] != GRAZING)
        grazers.heading[grazer] += (turned - grazers.heading[grazer]) * turns


@kernel
def grazers_move(state: State, notes: Notes) -> None:
    """A walker with no way to go keeps on as it is heading."""
    grazers = state.bodies[GRAZERS]
    for grazer in range(u64(grazers.count)):
        if notes.way[grazer] == 0 and notes.speed[grazer] == c.WALK_SPEED:
            notes.way[grazer] = packed(direction_of(i64(grazers.heading[grazer])))
    for grazer in range(search.padded(grazers.count)):
        grazers.place[grazer] = stepped(grazers.place[grazer], unpacked(notes.way[grazer]), notes.speed[grazer])


@kernel
def grazers_pay(state: State, notes: Notes) -> None:
    grazers = state.bodies[GRAZERS]
    for grazer in range(search.padded(grazers.count)):
        stress = min(c.MOST_STRESS, quotient(notes.company.crowd[grazer], c.GRAZERS_PER_STRESS))
        grazers.energy[grazer] -= (c.FLEE_COST if notes.speed[grazer] > c.WALK_SPEED else c.GRAZER_COST) + stress
        grazers.age[grazer] += 1
