"""The state unpacked into the rules' own terms: every car, link, gate queue and signal. A board draws from this."""

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.city import APPROACH_LANES, GATE_QUEUE, GATES, JUNCTIONS, LANE_LINK, LINK_LANE, LINKS
from spillover.games.signals.records import Car, Signals, State
from spillover.games.signals.rules.congestion import network_wait_ticks, seat_wait_ticks
from spillover.games.signals.rules.lane_sets import contains
from spillover.games.signals.rules.lights import ticks_in_phase
from spillover.games.signals.rules.traffic import stops_at
from spillover.kernels import Record, clear, copy_into, i64, inlined, integer, integers, kernel, nested, nested_array


class PlainCar(Record):
    slot = integer(np.int16)
    link = integer(np.int16)  # NONE in a gate queue
    cell = integer(np.int16)
    destination = integer(np.int16)
    spawn_tick = integer(np.int16)
    wait_ticks = integer(np.int16)
    wait_since_crossing = integer(np.int16)
    stops = integer(np.int16)
    clean_crossings = integer(np.int16)
    blocked_by_phase = integer(np.int16)
    blocked_by_spillback = integer(np.int16)
    credited = integer(np.int8)
    moved = integer(np.int8)


class PlainLink(Record):
    length = integer(np.int16)
    queue = integer(np.int16)
    full_ticks = integer(np.int16)
    in_ring = integer(np.int16)
    cells = integers(np.int16, c.LONGEST_LINK)  # the slot of the car in each, or NONE


class PlainGate(Record):
    queued = integer(np.int16)
    cars = integers(np.int16, c.LONGEST_GATE_QUEUE)  # slots, front first


class Snapshot(Record):
    network_wait_ticks = integer(np.int32)
    seat_wait_ticks = integers(np.int32, c.SEATS)
    signals = nested(Signals)
    ticks_in_phase = integers(np.int16, JUNCTIONS)
    links = nested_array(PlainLink, LINKS)
    gates = nested_array(PlainGate, GATES)
    car_count = integer(np.int32)
    cars = nested_array(PlainCar, c.MOST_CARS)  # the first `car_count`, by slot


@kernel
def take_snapshot(state: State, snapshot: Snapshot) -> None:
    clear(snapshot)
    snapshot.network_wait_ticks = network_wait_ticks(state)
    for seat in range(c.SEATS):
        snapshot.seat_wait_ticks[seat] = seat_wait_ticks(state, seat)
    copy_into(snapshot.signals, state.signals)
    for junction in range(JUNCTIONS):
        snapshot.ticks_in_phase[junction] = ticks_in_phase(state, junction)
    for link in range(LINKS):
        unpack_link(state, LINK_LANE[link], snapshot.links[link])
    for gate in range(GATES):
        unpack_gate(state, gate, snapshot.gates[gate])
    for slot in range(state.slots_used):
        if state.cars[slot].due:
            plain = snapshot.cars[snapshot.car_count]
            snapshot.car_count += 1
            unpack_car(state, slot, plain)
            if plain.link != c.NONE:
                snapshot.links[plain.link].cells[plain.cell] = slot


@inlined
def unpack_link(state: State, lane: int, plain: PlainLink) -> None:
    plain.length, plain.queue = state.lanes.length[lane], state.lanes.queue[lane]
    if lane < APPROACH_LANES:
        plain.full_ticks, plain.in_ring = state.lanes.full_ticks[lane], contains(state.ring, lane)
    for cell in range(c.LONGEST_LINK):
        plain.cells[cell] = c.NONE


@inlined
def unpack_gate(state: State, gate: int, plain: PlainGate) -> None:
    plain.queued = state.gates.queued[gate]
    for place in range(plain.queued):
        plain.cars[place] = state.gates.cars[gate, (i64(state.gates.admitted[gate]) + place) % c.LONGEST_GATE_QUEUE]


@inlined
def unpack_car(state: State, slot: int, plain: PlainCar) -> None:
    car = state.cars[slot]
    plain.slot, plain.link, plain.destination = slot, LANE_LINK[car.lane], car.destination
    plain.spawn_tick, plain.clean_crossings, plain.credited = car.spawn_tick, car.clean_crossings, car.credited
    plain.cell, wait_here, plain.blocked_by_phase = locate(state, car)
    plain.wait_ticks, plain.blocked_by_spillback = car.earlier_wait + wait_here, car.blocked_by_spillback
    plain.wait_since_crossing = wait_here if car.clean_crossings else plain.wait_ticks
    standing, plain.stops = False, car.earlier_stops
    if car.lane == GATE_QUEUE:
        standing = wait_here > 0
    elif car.lane < APPROACH_LANES:
        standing = cars_ahead(state, car) < state.lanes.queue[car.lane]
        plain.stops += stops_at(state.lanes.stops[car.lane], cars_ahead(state, car))
    plain.stops += standing
    plain.moved = not standing


@inlined
def locate(state: State, car: Car) -> tuple[int, int, int]:
    """A car's cell, the ticks that it has waited in its lane or gate queue, and its count of red ticks.

    It is where rolling freely would have brought it, unless the cars ahead of it reach further back than that.
    """
    overdue = state.tick + 1 - car.due
    if car.lane == GATE_QUEUE:
        return 0, overdue, 0
    to_go = max(-overdue, cars_ahead(state, car))
    is_head = to_go == 0 and car.lane < APPROACH_LANES
    blocked_by_phase = i64(state.lanes.blocked_by_phase[car.lane]) if is_head else 0
    return state.lanes.length[car.lane] - 1 - to_go, overdue + to_go, blocked_by_phase


@inlined
def cars_ahead(state: State, car: Car) -> int:
    return (i64(car.ticket) - state.lanes.departed[car.lane]) % c.LONGEST_LINK
