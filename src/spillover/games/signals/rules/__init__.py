"""An episode of Signals: its start, a tick, its end and its score."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import ALL_LINKS, EAST, GATES, INNER_LINKS, JUNCTIONS, LINK_LANE, LINKS, WEST
from spillover.games.signals.records import Measures, Params, PublicRules, State
from spillover.games.signals.routes import ORIGINAL_ROUTES
from spillover.games.signals.rules.congestion import (
    count_waiting,
    look_for_ring,
    measure_spillback,
    network_wait_ticks,
    seat_wait_ticks,
)
from spillover.games.signals.rules.demand import create_demand
from spillover.games.signals.rules.lights import run_signals
from spillover.games.signals.rules.traffic import cross_junctions, enter_city, leave_city, roll
from spillover.kernels import EventLog, clear, copy_into, inlined, kernel, table

RUNS_EAST_WEST = table([link.heading in (EAST, WEST) for link in ALL_LINKS])


@kernel
def reset(state: State, params: Params, seed: int) -> None:
    clear(state)
    state.seed = seed
    copy_into(state.rules, params.rules)
    copy_into(state.other_rules, params.other_rules)
    other_routes = False
    for junction in range(JUNCTIONS):
        state.signals.verb[junction] = c.AUTO
        for gate in range(GATES):
            state.routes[junction, gate] = params.routes[junction, gate]
            other_routes |= params.routes[junction, gate] != ORIGINAL_ROUTES[junction, gate]
    state.routing = other_routes
    for link in range(LINKS):
        lanes, lane, length = state.lanes, LINK_LANE[link], link_length(state.rules, link)
        lanes.length[lane], lanes.first_cell[lane], lanes.all_cells[lane] = length, 1 << length - 1, (1 << length) - 1
    for slot in range(c.MOST_CARS):
        state.free_slots[slot] = slot


@inlined
def link_length(rules: PublicRules, link: int) -> int:
    if link < INNER_LINKS:
        return rules.ew_link_cells if RUNS_EAST_WEST[link] else rules.ns_link_cells
    return rules.ew_gate_cells if RUNS_EAST_WEST[link] else rules.ns_gate_cells


@kernel
def tick(state: State, log: EventLog | None) -> bool:
    state.tick += 1
    lights = run_signals(state, log)
    cross_junctions(state, lights, log)
    any_rolled = roll(state.lanes)
    leave_city(state, log)
    any_entered = enter_city(state, log)
    count_waiting(state)  # before demand, because a car does not wait on the tick that makes it
    any_made = create_demand(state, log)
    measure_spillback(state, log)
    look_for_ring(state, log)
    state.stall_ticks = 0 if any_rolled | any_entered | any_made else state.stall_ticks + 1
    state.turn_tick = state.turn_tick + 1 if state.turn_tick + 1 < state.rules.turn_ticks else 0
    state.done = end_rule(state)
    return state.turn_tick == 0 or state.done != c.RUNNING


@inlined
def end_rule(state: State) -> int:
    if state.tick >= state.rules.demand_end_tick and state.car_count == 0:
        return c.CLEARED
    if state.stall_ticks >= state.other_rules.gridlock_stall_ticks:
        return c.GRIDLOCK
    if state.tick + state.rules.turn_ticks > state.rules.max_ticks and state.turn_tick == 0:
        return c.FULL_PERIOD
    return c.RUNNING


@kernel
def score(state: State, seat: int) -> int:
    network_penalty = c.NETWORK_WAIT_PENALTY * network_wait_units(state)
    return c.CAR_SCORE * state.throughput - network_penalty - c.SEAT_WAIT_PENALTY * seat_wait_units(state, seat)


@inlined
def network_wait_units(state: State) -> int:
    return min(c.MOST_NETWORK_WAIT_UNITS, network_wait_ticks(state) // c.NETWORK_WAIT_UNIT)


@inlined
def seat_wait_units(state: State, seat: int) -> int:
    return min(c.MOST_SEAT_WAIT_UNITS, seat_wait_ticks(state, seat) // c.SEAT_WAIT_UNIT)


@kernel
def measure(state: State, measures: Measures) -> None:
    measures.throughput, measures.rejected = state.throughput, state.rejected
    measures.network_wait_ticks, measures.green_waves = network_wait_ticks(state), state.green_waves
    measures.spillbacks, measures.starvations = state.spillbacks, state.starvations
    measures.gridlocks = state.ring != 0
    for seat in range(c.SEATS):
        measures.served[seat], measures.seat_wait_ticks[seat] = state.served[seat], seat_wait_ticks(state, seat)
