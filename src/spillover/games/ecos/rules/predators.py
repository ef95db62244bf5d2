"""The predators' part of a tick. They see the grazers as those have just moved, but one another as the tick began."""

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import GRAZERS, PREDATORS
from spillover.games.ecos.records import EATEN, NOBODY, PREDATION, WIDTH, State, load
from spillover.games.ecos.rules.chance import random_heading
from spillover.games.ecos.rules.geometry import (
    NOWHERE,
    blend,
    direction_of,
    heading_of,
    is_zero,
    squared_distance,
    stepped,
    towards,
    x_of,
    y_of,
)
from spillover.games.ecos.rules.scratch import Notes
from spillover.games.ecos.rules.search import count_around_each, nearest_within
from spillover.kernels import EventLog, emit, i32, inlined, kernel, lanes, u64


@inlined
def predators_look(state: State, notes: Notes) -> None:
    predators, snapshot = state.bodies[PREDATORS], notes.snapshot
    count_around_each(predators, predators, c.CROWD_RADIUS**2, notes.predators_near)
    for first in range(0, predators.count, WIDTH):
        lanes.store(snapshot, first, load(predators.place, first))


@kernel
def predators_act(state: State, notes: Notes, log: EventLog | None) -> None:
    grazers, predators = state.bodies[GRAZERS], state.bodies[PREDATORS]
    hunt_range, rest_energy = state.doctrine[PREDATORS, c.HUNT_RANGE], state.doctrine[PREDATORS, c.REST_ENERGY]
    for predator in range(u64(predators.count)):
        predators.age[predator] += 1
        predators.cooldown[predator] = max(0, predators.cooldown[predator] - 1)
        stress = min(c.MOST_STRESS, (notes.predators_near[predator] - 1) // c.PREDATORS_PER_STRESS)
        if predators.energy[predator] >= rest_energy:
            predators.energy[predator] -= c.REST_COST + stress
            continue
        prey = nearest_within(grazers.place, grazers.count, predators.place[predator], hunt_range**2)
        if prey == NOBODY:
            roam(state, predator)
            predators.energy[predator] -= c.ROAM_COST + stress
        elif can_kill(state, predator, u64(prey)):
            kill(state, predator, u64(prey), log)
        else:
            chase(state, notes, predator, u64(prey))
            predators.energy[predator] -= c.CHASE_COST + stress


@inlined
def roam(state: State, predator: int) -> None:
    predators = state.bodies[PREDATORS]
    if state.tick % c.ROAM_TURN_TICKS == 0:
        predators.heading[predator] = random_heading(state)
    direction = direction_of(predators.heading[predator])
    predators.place[predator] = stepped(predators.place[predator], direction, c.ROAM_SPEED)


@inlined
def can_kill(state: State, predator: int, prey: int) -> bool:
    predators = state.bodies[PREDATORS]
    distance = squared_distance(predators.place[predator], state.bodies[GRAZERS].place[prey])
    return predators.cooldown[predator] == 0 and distance <= c.FEEDING_RADIUS**2


@inlined
def kill(state: State, predator: int, prey: int, log: EventLog | None) -> None:
    grazers, predators = state.bodies[GRAZERS], state.bodies[PREDATORS]
    place, by, energy = grazers.place[prey], predators.place[predator], i32(grazers.energy[prey])
    emit(log, PREDATION, (i32(prey), x_of(place), y_of(place), energy, x_of(by), y_of(by)))
    food = min(c.KILL_CAP, c.KILL_BASE + energy)
    predators.energy[predator] = min(c.MOST_ENERGY[PREDATORS], predators.energy[predator] + food)
    predators.cooldown[predator] = c.KILL_COOLDOWN
    grazers.place[prey], grazers.energy[prey] = NOWHERE, EATEN  # out of the other predators' sight


@inlined
def chase(state: State, notes: Notes, predator: int, prey: int) -> None:
    predators, spread = state.bodies[PREDATORS], state.doctrine[PREDATORS, c.SPREAD]
    place = predators.place[predator]
    direction = towards(place, state.bodies[GRAZERS].place[prey])
    rival = nearest_rival(state, notes, predator) if spread > 0 else NOBODY
    if rival != NOBODY:
        direction = blend(direction, towards(notes.snapshot[u64(rival)], place), spread)
    if not is_zero(direction):
        predators.heading[predator] = heading_of(direction)
    predators.place[predator] = stepped(place, direction, c.CHASE_SPEED)


@inlined
def nearest_rival(state: State, notes: Notes, predator: int) -> int:
    snapshot = notes.snapshot
    place, snapshot[predator] = snapshot[predator], NOWHERE  # it is not its own rival
    rival = nearest_within(snapshot, state.bodies[PREDATORS].count, place, c.STEERING_RADIUS**2)
    snapshot[predator] = place
    return rival
