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
from spillover.games.signals.rules.lane_sets import lanes_reaching, take_lowest
from spillover.games.signals.rules.lights import serving_phase
from spillover.kernels import EventLog, emit, i64, inlined, popcount, table, u64

STOP_LINE = 1  # as a pattern
STOP_BITS = 4  # enough for the stops of a car with 15 ahead of it: one for each of them
ONE_STOP_EACH = table(
    [sum(1 << STOP_BITS * car for car in range(cars)) for cars in range(c.LONGEST_LINK + 1)], np.uint64
)
u16 = cast(Callable[[int], int], np.uint16)


@inlined
def cross_junctions(state: State, log: EventLog | None) -> None:
    """No two cars that one phase serves want the same lane, so all can be judged before any of them moves."""
    crossing = with_room_ahead(state, with_green_light(state.lanes))
    state.crossings += popcount(crossing)
    while crossing:
        lane, crossing = take_lowest(crossing)
        cross(state, lane, log)


@inlined
def with_green_light(lanes: Lanes) -> int:
    """The lanes whose head car has its phase. The other head cars at open junctions count a tick of red."""
    for lane in range(APPROACH_LANES):
        has_head = lanes.taken[lane] & STOP_LINE != 0
        served = lanes.light[lane] == lanes.front_phase[lane]
        lanes.has_green[lane] = has_head & served
        lanes.blocked_by_phase[lane] += has_head & (lanes.light[lane] != c.ALL_RED) & (not served)
    return lanes_reaching(lanes.has_green, 1)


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
    if next_lane < APPROACH_LANES:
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
    lanes, leaving = state.lanes, 0
    for gate in range(GATES):
        leaving |= (lanes.taken[APPROACH_LANES + gate] & STOP_LINE) << gate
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
    lanes, gates, entering = state.lanes, state.gates, 0
    for gate in range(GATES):
        entering |= i64((gates.queued[gate] > 0) & (not first_cell_is_taken(lanes, ENTRY_LANE[gate]))) << gate
    any_entered = entering != 0
    while entering:
        gate, entering = take_lowest(entering)
        lane, slot = ENTRY_LANE[gate], gates.cars[gate, gates.admitted[gate] % c.LONGEST_GATE_QUEUE]
        emit(log, c.ENTER_EVENT, (i64(GATE_JUNCTION[gate]), link_of(lane), gate))
        gates.admitted[gate] += 1
        gates.queued[gate] -= 1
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
    lanes.joined[lane] += 1


@inlined
def note_front_car(state: State, lane: int) -> None:
    """Look up where the lane's front car goes next. An empty lane gets a stale answer, which nothing reads."""
    lanes, junction, approach = state.lanes, junction_of(lane), approach_of(lane)
    heading = state.routes[junction, state.cars[front_slot(lanes, lane)].destination]
    lanes.front_heading[lane], lanes.front_next_lane[lane] = heading, LANE_OUT[junction, heading]
    lanes.front_phase[lane] = serving_phase(approach, MOVEMENT[approach, heading])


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
