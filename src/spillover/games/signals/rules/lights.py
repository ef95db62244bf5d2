"""Orders, and the signals that carry them out."""

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.city import OWN_JUNCTION, OWNER, approach_of, junction_of, lane_into
from spillover.games.signals.constants import NONE
from spillover.games.signals.records import Action, Signal, State
from spillover.games.signals.rules.lane_sets import lanes_of, lanes_reaching
from spillover.kernels import EventLog, emit, i64, inlined, lowest_bit, table


def _next_result(shut: int, wants_change: int, result: int) -> int:
    """How an order has fared after a tick. Kernels look it up in NEXT_RESULT."""
    if shut or result == c.OVERRIDDEN:
        return result
    if wants_change:
        return c.DEFERRED
    return c.REPAIRED if result == c.REPAIRED else c.RAN


NEXT_RESULT = table(np.fromfunction(np.vectorize(_next_result), (2, 2, len(c.RESULT_NAMES))), np.uint8)


@inlined
def install_orders(state: State, seat: int, action: Action) -> bool:
    """Replace the standing orders that the action gives. Tells whether a delay had to be shortened."""
    longest_delay, shortened = state.rules.turn_ticks - c.DELAY_MARGIN, False
    state.orders_rejected[seat] += action.rejected
    for own in range(c.SIGNALS_PER_SEAT):
        junction = OWN_JUNCTION[seat, own]
        signal = state.signals[junction]
        if action.rank[own]:
            signal.verb, signal.order_phase = action.verb[own], action.phase[own]
            signal.delay = min(action.delay[own], longest_delay)
            signal.order_age = 0
            signal.last_result = c.REPAIRED if action.repaired[own] else c.UNKNOWN
            shortened |= action.delay[own] > longest_delay
            state.unsettled |= lanes_of(junction)
        else:
            signal.order_age += 1
    return shortened


@inlined
def run_signals(state: State, log: EventLog | None) -> None:
    """A signal is *settled* once it shows what its order will go on wishing for. Running it again would change
    nothing, so it is passed over until it gets a new order or one of its head cars starves."""
    starved = lanes_reaching(state.lanes.blocked_by_phase, state.rules.max_red_ticks)
    to_run, unsettled = state.unsettled | starved, 0
    while to_run:
        junction = junction_of(lowest_bit(to_run))
        lanes = lanes_of(junction)
        to_run &= ~lanes
        unsettled |= 0 if run_signal(state, junction, starved & lanes, log) else lanes
    state.unsettled = unsettled


@inlined
def run_signal(state: State, junction: int, starved: int, log: EventLog | None) -> bool:
    """One tick of one signal. Tells whether it has settled."""
    signal = state.signals[junction]
    if run_override(state, junction, starved, log):
        wish, may_change = i64(signal.override_phase), True
    elif signal.verb == c.AUTO:
        wish, may_change = auto_phase(state, junction), True
    else:
        may_change = (signal.verb == c.WAVE) & (state.turn_tick < signal.delay)
        wish = i64(signal.phase if (signal.verb == c.HOLD) | may_change else signal.order_phase)
    signal.requested = wish

    wants_change = wish != signal.phase
    had_its_green = ticks_in_phase(state, signal) >= state.rules.min_green_ticks
    shut = (signal.clear_left > 0) | (wants_change & had_its_green)
    run_clearance(state, junction, shut, log)
    deferred = wants_change & (not shut)
    state.deferred_switches += deferred
    if deferred:
        emit(log, c.DEFERRED_EVENT, (junction, NONE, NONE, wish))
    signal.last_result = NEXT_RESULT[i64(shut), i64(wants_change), signal.last_result]
    light = c.ALL_RED if shut else signal.phase
    for approach in range(4):
        state.lanes.light[lane_into(junction, approach)] = light
    return not (may_change | wants_change | shut)


@inlined
def run_override(state: State, junction: int, starved: int, log: EventLog | None) -> bool:
    """Tells whether a starved car's phase overrides the order in this tick."""
    signal = state.signals[junction]
    if signal.override_left:
        signal.override_left -= 1
    elif starved:
        lane = lowest_bit(starved)
        signal.override_phase, signal.override_left = state.lanes.front_phase[lane], state.rules.min_green_ticks
        state.starvations += 1
        emit(log, c.STARVE_EVENT, (junction, NONE, NONE, approach_of(lane), i64(signal.override_phase)))
    else:
        return False
    signal.last_result = c.OVERRIDDEN
    return True


@inlined
def run_clearance(state: State, junction: int, shut: bool, log: EventLog | None) -> None:
    """Begin or continue a shut junction's all-red, which lasts at least a tick. Its last wish becomes the phase.

    Which signals change is too random for a processor to predict, so conditions here multiply rather than branch.
    """
    signal = state.signals[junction]
    signal.clear_left += shut * ((signal.clear_left == 0) * max(state.rules.clear_ticks, 1) - 1)
    changes = shut & (signal.clear_left == 0)
    if changes:
        emit(log, c.PHASE_CHANGE_EVENT, (junction, NONE, NONE, i64(signal.phase), i64(signal.requested)))
    signal.phase ^= changes * (signal.phase ^ signal.requested)
    signal.phase_since += changes * ticks_in_phase(state, signal)
    state.phase_changes[OWNER[junction]] += changes


@inlined
def ticks_in_phase(state: State, signal: Signal) -> int:
    return state.tick - signal.phase_since


@inlined
def serving_phase(approach: int, movement: int) -> int:
    return (c.EWG if approach & 1 else c.NSG) + (movement == c.LEFT)


@inlined
def auto_phase(state: State, junction: int) -> int:
    pressures = 0
    for approach in range(4):
        lane = lane_into(junction, approach)
        pressures += pressure(state.lanes.queue[lane], state.lanes.front_phase[lane], state.rules.green_cap)
    return busiest_phase(pressures, state.signals[junction].phase, state.rules.switch_margin)


@inlined
def pressure(queue: int, phase: int, green_cap: int) -> int:
    """What one queue adds to the value of the phase that its head car needs.

    The four phases' values are the four bytes of one number. None can carry over: a phase serves two queues of 16.
    """
    return min(i64(queue), green_cap) << 8 * phase


@inlined
def busiest_phase(pressures: int, present: int, switch_margin: int) -> int:
    """The first phase of the highest value, if that beats the present phase by the margin."""
    best, best_value = 0, pressures & 0xFF
    for phase in range(1, c.PHASES):
        value = pressures >> 8 * phase & 0xFF
        best, best_value = phase if value > best_value else best, max(value, best_value)
    return best if best_value >= (pressures >> 8 * present & 0xFF) + switch_margin else i64(present)
