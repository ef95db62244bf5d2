"""The grazers' part of a tick. All of them look before any eats or moves."""

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import GRASS, GRAZERS, PREDATORS
from spillover.games.ecos.geometry import (
    NOWHERE,
    blend,
    direction_of,
    heading_of,
    is_zero,
    quotient,
    squared_distance,
    stepped,
    towards,
)
from spillover.games.ecos.records import NOBODY, Mover, State
from spillover.games.ecos.search import centre_of_others, count_around_each, count_neighbours, nearest, nearest_within
from spillover.kernels import inlined, kernel, u64


@kernel
def grazers_look(state: State) -> None:
    """Each grazer ends up with a pasture, or on the list of movers."""
    grazers, scratch = state.bodies[GRAZERS], state.scratch
    fright = state.doctrine[GRAZERS, c.FLEE_RANGE] ** 2 - 1  # the one radius that leaves out its own edge
    count_neighbours(grazers, c.CROWD_RADIUS, scratch.crowd)
    count_around_each(grazers, state.bodies[PREDATORS], fright, 0, scratch.threats)
    shortlist_rich_tufts(state)
    scratch.mover_count = 0
    for grazer in range(u64(grazers.count)):
        if scratch.threats[grazer]:
            spot_threat(state, grazer, fright)
        elif state.pasture[grazer] == NOBODY:
            spot_food(state, grazer)


@inlined
def shortlist_rich_tufts(state: State) -> None:
    grass, rich = state.bodies[GRASS], state.scratch.places
    worth_a_walk = c.RICH_BITES * state.doctrine[GRAZERS, c.BITE]
    for tuft in range(len(grass.place)):
        place = grass.place[tuft]
        rich[tuft] = place if grass.energy[tuft] >= worth_a_walk else NOWHERE


@inlined
def spot_threat(state: State, grazer: int, fright: int) -> None:
    predators = state.bodies[PREDATORS]
    mover = add_mover(state, grazer)
    mover.fleeing = True
    threat = nearest_within(predators.place, predators.count, state.bodies[GRAZERS].place[grazer], fright)
    mover.mark = predators.place[u64(threat)]


@inlined
def spot_food(state: State, grazer: int) -> None:
    grass, grazers, rich = state.bodies[GRASS], state.bodies[GRAZERS], state.scratch.places
    place = grazers.place[grazer]
    near = nearest(grass.place, grass.count, place)
    if squared_distance(place, grass.place[u64(near)]) <= c.FEEDING_RADIUS**2:
        state.pasture[grazer] = near
        return
    goal = near if rich[u64(near)] != NOWHERE else nearest(rich, grass.count, place)
    mover = add_mover(state, grazer)
    mover.fleeing = False
    mover.mark = grass.place[u64(near if goal == NOBODY else goal)]
    herding = state.doctrine[GRAZERS, c.HERD] > 0
    mover.centre = centre_of_others(grazers, place, c.STEERING_RADIUS**2) if herding else NOWHERE


@inlined
def add_mover(state: State, grazer: int) -> Mover:
    mover = state.scratch.movers[u64(state.scratch.mover_count)]
    state.scratch.mover_count += 1
    mover.grazer, state.pasture[grazer] = grazer, NOBODY
    return mover


@kernel
def grazers_eat(state: State) -> None:
    grass, grazers = state.bodies[GRASS], state.bodies[GRAZERS]
    bite = state.doctrine[GRAZERS, c.BITE]
    for grazer in range(u64(grazers.count)):
        tuft = state.pasture[grazer]
        if tuft != NOBODY:
            taken = min(bite, max(0, grass.energy[u64(tuft)]))
            grass.energy[u64(tuft)] -= taken
            food = quotient(taken * c.CONVERSION_PERCENT, 100)
            grazers.energy[grazer] = min(c.MOST_ENERGY[GRAZERS], grazers.energy[grazer] + food)


@kernel
def grazers_move_and_pay(state: State) -> None:
    grazers, scratch = state.bodies[GRAZERS], state.scratch
    for index in range(u64(scratch.mover_count)):
        mover = scratch.movers[index]
        if mover.fleeing:
            flee(state, mover)
        else:
            walk(state, mover)
    for grazer in range(u64(grazers.count)):
        grazers.age[grazer] += 1
        grazers.energy[grazer] -= c.GRAZER_COST + min(c.MOST_STRESS, scratch.crowd[grazer] // c.GRAZERS_PER_STRESS)


@inlined
def flee(state: State, mover: Mover) -> None:
    grazers, grazer = state.bodies[GRAZERS], mover.grazer
    direction = towards(mover.mark, grazers.place[grazer])
    if not is_zero(direction):
        grazers.heading[grazer] = heading_of(direction)
    speed = c.MANY_EYES_SPEED if state.scratch.crowd[grazer] >= c.MANY_EYES else c.FLEE_SPEED
    grazers.place[grazer] = stepped(grazers.place[grazer], direction, speed)
    grazers.energy[grazer] -= c.FLEE_COST - c.GRAZER_COST  # every grazer pays the rest


@inlined
def walk(state: State, mover: Mover) -> None:
    grazers, grazer = state.bodies[GRAZERS], mover.grazer
    place = grazers.place[grazer]
    direction = towards(place, mover.mark)
    if mover.centre != NOWHERE:
        direction = blend(direction, towards(place, mover.centre), state.doctrine[GRAZERS, c.HERD])
    if is_zero(direction):
        direction = direction_of(grazers.heading[grazer])
    else:
        grazers.heading[grazer] = heading_of(direction)
    grazers.place[grazer] = stepped(place, direction, c.WALK_SPEED)
