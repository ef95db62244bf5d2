"""Orders, and the signals that carry them out."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import JUNCTIONS, OWN_JUNCTION, OWNED, approach_of, junction_of, lane_into
from spillover.games.signals.constants import NONE
from spillover.games.signals.records import Action, State
from spillover.games.signals.rules.lane_sets import Vector, by_junction, by_lane, contains, lanes_of, take_lowest
from spillover.kernels import EventLog, emit, i64, inlined, kernel, lowest_bit, popcount, table
from spillover.kernels.lanes import bits, store, where

LAST_PHASE = c.PHASES - 1
OWN_JUNCTIONS = table([sum(1 << junction for junction in owned) for owned in OWNED])  # sets, by seat


@inlined
def install_orders(state: State, seat: int, action: Action) -> bool:
    """Replace the standing orders that the action gives. Tells whether a delay had to be shortened."""
    signals, longest_delay, shortened = state.signals, state.rules.turn_ticks - c.DELAY_MARGIN, False
    state.orders_rejected[seat] += action.rejected
    for own in range(c.SIGNALS_PER_SEAT):
        junction = OWN_JUNCTION[seat, own]
        if action.rank[own]:
            signals.verb[junction], signals.order_phase[junction] = action.verb[own], action.phase[own]
            signals.delay[junction] = min(action.delay[own], longest_delay)
            signals.order_age[junction] = 0
            signals.last_result[junction] = c.REPAIRED if action.repaired[own] else c.UNKNOWN
            shortened |= action.delay[own] > longest_delay
        else:
            signals.order_age[junction] += 1
    return shortened


@inlined
def run_signals(state: State, log: EventLog | None) -> Vector:
    """One tick of every signal at once. Gives the phase in force at each, or ALL_RED."""
    signals, starved = state.signals, begin_overrides(state)
    phase, overridden = by_junction(signals.phase), by_junction(signals.override_left) > 0
    wish = where(overridden, by_junction(signals.override_phase), wish_of_orders(state))
    store(signals.requested, wish)
    store(signals.override_left, by_junction(signals.override_left) - overridden)

    had_its_green = state.tick - by_junction(signals.phase_since) >= state.rules.min_green_ticks
    shut = (by_junction(signals.clear_left) > 0) | (wish != phase) & had_its_green
    deferred = (wish != phase) & ~shut
    changed = run_clearances(state, shut, wish)
    note_results(state, overridden, shut, deferred)
    state.deferred_switches += popcount(bits(deferred))
    if log is not None:
        report_signals(state, starved, changed, bits(deferred), phase, log)
    return where(shut, c.ALL_RED, phase)


@inlined
def begin_overrides(state: State) -> int:
    """A junction's first starved car forces its phase, unless another's is being forced. Gives their lanes."""
    signals, begun = state.signals, 0
    starved = bits(by_lane(state.lanes.blocked_by_phase) >= state.rules.max_red_ticks)
    while starved:
        lane = lowest_bit(starved)
        junction = junction_of(lane)
        starved &= ~lanes_of(junction)
        if not signals.override_left[junction]:
            signals.override_phase[junction] = state.lanes.front_phase[lane]
            signals.override_left[junction] = state.rules.min_green_ticks + 1  # with this tick
            state.starvations += 1
            begun |= 1 << lane
    return begun


@inlined
def wish_of_orders(state: State) -> Vector:
    signals, verb = state.signals, by_junction(state.signals.verb)
    holding = (verb == c.HOLD) | (verb == c.WAVE) & (state.turn_tick < by_junction(signals.delay))
    store(signals.requested, where(holding, by_junction(signals.phase), by_junction(signals.order_phase)))
    on_auto = bits(verb == c.AUTO)
    while on_auto:
        junction, on_auto = take_lowest(on_auto)
        signals.requested[junction] = auto_phase(state, junction)
    return by_junction(signals.requested)


@inlined
def run_clearances(state: State, shut: Vector, wish: Vector) -> int:
    """Begin or continue each shut junction's all-red, which lasts at least a tick. Its last wish becomes the phase.

    Gives the set of those where it does so now.
    """
    signals, clear_left = state.signals, by_junction(state.signals.clear_left)
    clear_left = where(shut & (clear_left == 0), max(state.rules.clear_ticks, 1), clear_left) - shut
    changes = shut & (clear_left == 0)
    store(signals.clear_left, clear_left)
    store(signals.phase, where(changes, wish, by_junction(signals.phase)))
    store(signals.phase_since, where(changes, state.tick, by_junction(signals.phase_since)))
    changed = bits(changes)
    for seat in range(c.SEATS):
        state.phase_changes[seat] += popcount(changed & OWN_JUNCTIONS[seat])
    return changed


@inlined
def note_results(state: State, overridden: Vector, shut: Vector, deferred: Vector) -> None:
    """How each order has fared. An override shows until the next order."""
    so_far = where(overridden, c.OVERRIDDEN, by_junction(state.signals.last_result))
    latest = where(deferred, c.DEFERRED, where(so_far == c.REPAIRED, so_far, c.RAN))
    store(state.signals.last_result, where(shut | (so_far == c.OVERRIDDEN), so_far, latest))


@kernel
def report_signals(state: State, starved: int, changed: int, deferred: int, before: Vector, log: EventLog) -> None:
    for junction in range(JUNCTIONS):
        wish = i64(state.signals.requested[junction])
        if starved & lanes_of(junction):
            emit(
                log, c.STARVE_EVENT, (junction, NONE, NONE, approach_of(lowest_bit(starved & lanes_of(junction))), wish)
            )
        if contains(changed, junction):
            emit(log, c.PHASE_CHANGE_EVENT, (junction, NONE, NONE, i64(before[junction]), wish))
        if contains(deferred, junction):
            emit(log, c.DEFERRED_EVENT, (junction, NONE, NONE, wish))


@inlined
def ticks_in_phase(state: State, junction: int) -> int:
    return state.tick - state.signals.phase_since[junction]


@inlined
def serving_phase(approach: int, movement: int) -> int:
    return (c.EWG if approach & 1 else c.NSG) + (movement == c.LEFT)


@inlined
def auto_phase(state: State, junction: int) -> int:
    pressures = 0
    for approach in range(4):
        lane = lane_into(junction, approach)
        pressures += pressure(state.lanes.queue[lane], state.lanes.front_phase[lane], state.rules.green_cap)
    return busiest_phase(pressures, state.signals.phase[junction], state.rules.switch_margin)


@inlined
def pressure(queue: int, phase: int, green_cap: int) -> int:
    """What one queue adds to the value of the phase that its head car needs.

    The four phases' values are the four bytes of one number. None can carry over: a phase serves two queues of 16.
    """
    return min(i64(queue), green_cap) << 8 * phase


@inlined
def busiest_phase(pressures: int, present: int, switch_margin: int) -> int:
    """The first phase of the highest value, if that beats the present phase by the margin."""
    best = 0
    for phase in range(c.PHASES):  # with the phase below its value, one `max` finds both, and needs no branch
        best = max(best, (pressures >> 8 * phase & 0xFF) * c.PHASES + LAST_PHASE - phase)
    wins = best // c.PHASES >= (pressures >> 8 * present & 0xFF) + switch_margin
    return present + wins * (LAST_PHASE - best % c.PHASES - present)
