"""What a controller can know, taken from the state. `view` writes it out as JSON, and reads it back."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import (
    APPROACH_LANES,
    JUNCTIONS,
    LANE_OUT,
    LINK_LANE,
    LINKS,
    MOVEMENT,
    OWN_JUNCTION,
    lane_into,
)
from spillover.games.signals.records import DETECTORS, NETWORK_STATUS, OWN_DETAIL, Seen, Signals, State
from spillover.games.signals.rules.congestion import is_full, network_wait_ticks, seat_wait_ticks
from spillover.games.signals.rules.lane_sets import contains
from spillover.games.signals.rules.lights import ticks_in_phase
from spillover.games.signals.rules.traffic import STOP_LINE, front_slot
from spillover.kernels import copy_into, i64, inlined, kernel, lowest_bit, popcount


@inlined
def observe_table(state: State, seen: Seen, parts: int) -> None:
    seen.turn, seen.tick, seen.routing = state.turn, state.tick, state.routing
    copy_into(seen.rules, state.rules)
    for junction in range(JUNCTIONS):
        for approach in range(4):
            seen.queue[junction, approach] = state.lanes.queue[lane_into(junction, approach)]
    if parts & DETECTORS:
        signals = state.signals
        for junction in range(JUNCTIONS):
            seen.shown_phase[junction] = c.ALL_RED if signals.clear_left[junction] else signals.phase[junction]
            seen.ticks_in_phase[junction] = ticks_in_phase(state, junction)
    if parts & NETWORK_STATUS:
        seen.throughput, seen.demand, seen.rejected = state.throughput, state.demand_generated, state.rejected
        seen.waves, seen.wait_ticks = state.green_waves, network_wait_ticks(state)
        seen.spillback, seen.ring = first_links_of(state.full), state.ring


@kernel
def first_links_of(full: int) -> int:
    shown = 0
    for link in range(LINKS):
        lane = i64(LINK_LANE[link])
        shown |= i64((lane < APPROACH_LANES) & contains(full, lane % APPROACH_LANES)) << lane % APPROACH_LANES
        if popcount(shown) == c.FULL_LINKS_SHOWN:
            break
    return shown


@inlined
def observe_seat(state: State, seat: int, seen: Seen, parts: int) -> None:
    lanes, seen.place = state.lanes, seat
    for own in range(c.SIGNALS_PER_SEAT):
        junction = OWN_JUNCTION[seat, own]
        seen.own_phase[own] = state.signals.phase[junction]
        for approach in range(4):
            lane = lane_into(junction, approach)
            seen.stop_line[own, approach] = MOVEMENT[approach, lanes.front_heading[lane]] * (
                lanes.taken[lane] & STOP_LINE
            )
    if parts & NETWORK_STATUS:
        seen.own_wait_ticks = seat_wait_ticks(state, seat)
    if parts & OWN_DETAIL:
        observe_detail(state, seat, seen)


@kernel
def observe_detail(state: State, seat: int, seen: Seen) -> None:
    for own in range(c.SIGNALS_PER_SEAT):
        junction = OWN_JUNCTION[seat, own]
        observe_order(state.signals, junction, seen, own)
        for point in range(4):
            observe_approach(state, lane_into(junction, point), seen, own, point)
            lane_out = LANE_OUT[junction, point]
            seen.exit_cars[own, point] = popcount(state.lanes.taken[lane_out])
            seen.exit_capacity[own, point] = state.lanes.length[lane_out]


@inlined
def observe_order(signals: Signals, junction: int, seen: Seen, own: int) -> None:
    verb = seen.verb[own] = signals.verb[junction]
    seen.order_age[own], seen.last_result[own] = signals.order_age[junction], signals.last_result[junction]
    seen.order_phase[own] = signals.order_phase[junction] * ((verb == c.PHASE) | (verb == c.WAVE))
    seen.delay[own] = signals.delay[junction] * (verb == c.WAVE)


@inlined
def observe_approach(state: State, lane: int, seen: Seen, own: int, approach: int) -> None:
    lanes, taken = state.lanes, i64(state.lanes.taken[lane])
    by_phase = i64(lanes.blocked_by_phase[lane])
    by_spillback = state.cars[front_slot(lanes, lane)].blocked_by_spillback * (taken & STOP_LINE)
    seen.blocked_ticks[own, approach] = max(by_phase, by_spillback)
    seen.cause[own, approach] = c.BY_PHASE if by_phase else c.BY_SPILLBACK if by_spillback else c.NOT_BLOCKED
    seen.link_full[own, approach], seen.inbound_cars[own, approach] = is_full(lanes, lane), popcount(taken)
    seen.nearest_ticks[own, approach] = lowest_bit(taken) if taken else 0
