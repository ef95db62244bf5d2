"""How cars move: across junctions, along lanes, and in and out through the gates.

Cars never overtake, and a queue moves off all at once. So the only cars that stand still are the unbroken run at a
stop line, a lane's pattern of taken cells can roll on by itself, and a car's record is touched only as it changes lane.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.city import (
    APPROACH_LANES,
    CORRIDOR,
    ENTRY_LANE,
    GATE_JUNCTION,
    GATES,
    LANE_GATE,
    LANE_LINK,
    LANE_OUT,
    LANES,
    MOVEMENT,
    OWNER,
    approach_of,
    junction_of,
)
from spillover.games.signals.constants import NONE
from spillover.games.signals.records import Car, Lanes, State
from spillover.games.signals.rules.lane_sets import Vector, by_gate, by_lane, contains, for_each_approach, take_lowest
from spillover.games.signals.rules.lights import serving_phase
from spillover.kernels import EventLog, emit, i64, inlined, popcount, table, u64
from spillover.kernels.lanes import bits, store

STOP_LINE = 1  # as a pattern
STOP_BITS = 4  # enough for the stops of a car with 15 ahead of it: one for each of them
ONE_STOP_EACH = table(
    [sum(1 << STOP_BITS * car for car in range(cars)) for cars in range(c.LONGEST_LINK + 1)], np.uint64
)
PHASE_NEEDED = table(  # by approach and heading
    [[serving_phase.py_func(approach, move) for move in row] for approach, row in enumerate(MOVEMENT.tolist())],  # type: ignore[attr-defined]
    np.uint8,
)
u16 = cast(Callable[[int], int], np.uint16)


@inlined
def cross_junctions(state: State, lights: Vector, log: EventLog | None) -> None:
    """No two cars that one phase serves want the same lane, so all can be judged before any of them moves."""
    crossing = with_room_ahead(state, with_green_light(state, lights))
    state.crossings += popcount(crossing)
    while crossing:
        lane, crossing = take_lowest(crossing)
        cross(state, lane, log)


@inlined
def with_green_light(state: State, lights: Vector) -> int:
    """The lanes whose head car has its phase. The other head cars at open junctions count a tick of red."""
    lanes, light = state.lanes, for_each_approach(lights)
    has_head, served = by_lane(lanes.taken) & STOP_LINE != 0, light == by_lane(lanes.front_phase)
    store(lanes.blocked_by_phase, by_lane(lanes.blocked_by_phase) + (has_head & ~served & (light != c.ALL_RED)))
    return bits(has_head & served)


@inlined
def with_room_ahead(state: State, candidates: int) -> int:
    """Those of the lanes whose head car can enter its next lane. The others count a tick of spillback."""
    lanes, with_room = state.lanes, 0
    while candidates:
        lane, candidates = take_lowest(candidates)
        blocked = first_cell_is_taken(lanes, lanes.front_next_lane[lane])
        state.cars[front_slot(lanes, lane)].blocked_by_spillback += blocked
        with_room |= i64(not blocked) << lane
    return with_room


@inlined
def cross(state: State, lane: int, log: EventLog | None) -> None:
    lanes, junction = state.lanes, junction_of(lane)
    slot, heading, next_lane = front_slot(lanes, lane), lanes.front_heading[lane], lanes.front_next_lane[lane]
    car = state.cars[slot]
    car.clean_crossings = car.clean_crossings * (car.due == state.tick) + 1
    if (car.clean_crossings >= state.other_rules.wave_crossings) & (car.credited == 0):
        car.credited = 1
        count_towards_wave(state, CORRIDOR[junction, heading], next_lane, log)
    movement = MOVEMENT[approach_of(lane), heading]
    emit(log, c.CROSS_EVENT, (junction, link_of(next_lane), NONE, i64(movement)))
    move_off(lanes, lane, car)
    note_front_car(state, lane)
    join_lane(state, next_lane, slot)
    lanes.arriving[next_lane] = lanes.first_cell[next_lane]
    note_front_car(state, next_lane)


@inlined
def move_off(lanes: Lanes, lane: int, head: Car) -> None:
    """The head car leaves, which ends a stop for every car that stood in the queue."""
    stops, queued = lanes.stops[lane], ONE_STOP_EACH[lanes.queue[lane]]
    head.earlier_stops += stops_at(stops, 0) + stops_at(queued, 0)
    lanes.stops[lane] = (stops >> u64(STOP_BITS)) + (queued >> u64(STOP_BITS))
    lanes.taken[lane] ^= STOP_LINE
    lanes.departed[lane] += 1
    lanes.blocked_by_phase[lane] = 0


@inlined
def stops_at(stops: int, cars_ahead: int) -> int:
    return i64(stops >> u64(STOP_BITS * cars_ahead)) & (1 << STOP_BITS) - 1


@inlined
def count_towards_wave(state: State, corridor: int, entered: int, log: EventLog | None) -> None:
    """Enough cars are within the window just when the earliest of the latest `wave_vehicles` is."""
    rules, count = state.other_rules, state.wave_counts[corridor] + 1
    state.wave_ticks[corridor, (count - 1) % c.LARGEST_WAVE] = state.tick
    earliest = state.wave_ticks[corridor, (count - rules.wave_vehicles) % c.LARGEST_WAVE]
    if count >= rules.wave_vehicles and state.tick - earliest < rules.wave_window:
        count = 0
        state.green_waves += 1
        emit(log, c.WAVE_EVENT, (junction_at_end(entered), NONE, NONE, i64(corridor), rules.wave_vehicles))
    state.wave_counts[corridor] = count


@inlined
def roll(lanes: Lanes) -> bool:
    """Every car behind a gap goes one cell on. The rest are their lane's queue. Tells whether any car moved."""
    any_moved = u16(0)
    for lane in range(LANES):
        taken = lanes.taken[lane]
        standing = u16(taken & ~(taken + 1))  # adding one clears just the run of ones that starts at the stop line
        moved = u16(u16(taken ^ standing) >> 1 | lanes.arriving[lane])
        lanes.taken[lane], lanes.arriving[lane], lanes.queue[lane] = standing | moved, 0, popcount(standing)
        any_moved = u16(any_moved | moved)
    return bool(any_moved)


@inlined
def leave_city(state: State, log: EventLog | None) -> None:
    lanes = state.lanes
    leaving = bits(by_gate(lanes.taken, APPROACH_LANES) & STOP_LINE != 0)
    while leaving:
        gate, leaving = take_lowest(leaving)
        lane, junction = APPROACH_LANES + gate, i64(GATE_JUNCTION[gate])
        slot = front_slot(lanes, lane)
        car = state.cars[slot]
        travel_ticks = state.tick - car.spawn_tick
        emit(log, c.EXIT_EVENT, (junction, link_of(lane), gate, travel_ticks, i64(car.earlier_stops)))
        lanes.taken[lane] ^= STOP_LINE
        lanes.departed[lane] += 1
        state.throughput += 1
        state.served[OWNER[junction]] += 1
        state.travel_ticks_total += travel_ticks
        state.stops_total += car.earlier_stops
        car.due = 0
        state.car_count -= 1
        state.free_slots[u64(state.car_count)] = slot


@inlined
def enter_city(state: State, log: EventLog | None) -> bool:
    """Tells whether any car entered."""
    lanes, gates = state.lanes, state.gates
    entering = state.wanted & bits(by_lane(lanes.taken) & by_lane(lanes.first_cell) == 0)
    any_entered = entering != 0
    if log is not None:
        for gate in range(GATES):
            if contains(entering, ENTRY_LANE[gate]):
                emit(log, c.ENTER_EVENT, (i64(GATE_JUNCTION[gate]), link_of(ENTRY_LANE[gate]), gate))
    while entering:
        lane, entering = take_lowest(entering)
        gate = LANE_GATE[lane]
        slot = gates.cars[gate, gates.admitted[gate] % c.LONGEST_GATE_QUEUE]
        gates.admitted[gate] += 1
        gates.queued[gate] -= 1
        state.wanted ^= (gates.queued[gate] == 0) << lane
        state.cars[slot].earlier_stops = state.cars[slot].due != state.tick
        join_lane(state, lane, slot)
        lanes.taken[lane] |= lanes.first_cell[lane]
        note_front_car(state, lane)
    return any_entered


@inlined
def join_lane(state: State, lane: int, slot: int) -> None:
    lanes, car = state.lanes, state.cars[slot]
    car.earlier_wait += state.tick - car.due
    car.lane, car.ticket, car.due = lane, lanes.joined[lane], state.tick + lanes.length[lane]
    lanes.cars[lane, car.ticket % c.LONGEST_LINK] = slot
    lanes.headings[lane, car.ticket % c.LONGEST_LINK] = state.routes[junction_ahead(lane), car.destination]
    lanes.joined[lane] += 1


@inlined
def note_front_car(state: State, lane: int) -> None:
    """Look up where the lane's front car goes next. An empty lane gets a stale answer, which nothing reads."""
    lanes = state.lanes
    heading = lanes.headings[lane, lanes.departed[lane] % c.LONGEST_LINK]
    lanes.front_heading[lane], lanes.front_next_lane[lane] = heading, LANE_OUT[junction_ahead(lane), heading]
    lanes.front_phase[lane] = PHASE_NEEDED[approach_of(lane), heading]


@inlined
def junction_ahead(lane: int) -> int:
    """An exit has none. Any will do for it, and that spares a branch that no processor can predict."""
    return junction_of(lane % APPROACH_LANES)


@inlined
def front_slot(lanes: Lanes, lane: int) -> int:
    return lanes.cars[lane, lanes.departed[lane] % c.LONGEST_LINK]


@inlined
def first_cell_is_taken(lanes: Lanes, lane: int) -> bool:
    return lanes.taken[lane] >= lanes.first_cell[lane]


@inlined
def link_of(lane: int) -> int:
    return i64(LANE_LINK[lane])


@inlined
def junction_at_end(lane: int) -> int:
    return junction_of(lane) if lane < APPROACH_LANES else i64(GATE_JUNCTION[lane - APPROACH_LANES])
