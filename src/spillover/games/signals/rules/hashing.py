"""The running hash, which is the original game's `gameHash`."""

from spillover.games.signals.city import APPROACH_LANES, JUNCTIONS, LANE_LINK, LINK_LANE, LINKS
from spillover.games.signals.constants import SEATS
from spillover.games.signals.records import Lanes, State
from spillover.games.signals.rules.congestion import network_wait_ticks, seat_wait_ticks
from spillover.games.signals.rules.lane_sets import contains
from spillover.games.signals.rules.lights import ticks_in_phase
from spillover.games.signals.rules.snapshot import locate
from spillover.kernels import i64, inlined, kernel, u64

FIRST_HASH = u64(0xCBF29CE484222325)


@kernel
def update_hash(state: State) -> None:
    if state.tick == 0:
        state.hash = FIRST_HASH
        return
    running, signals = state.hash, state.signals
    for junction in range(JUNCTIONS):
        running = fold(fold(running, signals.phase[junction]), signals.clear_left[junction])
        running = fold(fold(running, ticks_in_phase(state, junction)), signals.requested[junction])
        running = fold(
            fold(fold(running, signals.verb[junction]), signals.order_phase[junction]), signals.delay[junction]
        )
    for link in range(LINKS):
        running = fold(
            fold(running, taken_from_first_cell(state.lanes, LINK_LANE[link])), state.lanes.queue[LINK_LANE[link]]
        )
    for slot in range(state.slots_used):
        car = state.cars[slot]
        if car.due:
            cell, wait_here, blocked_by_phase = locate(state, car)
            running = fold(fold(fold(running, LANE_LINK[car.lane] + 1), cell), car.earlier_wait + wait_here)
            running = fold(fold(running, car.clean_crossings), blocked_by_phase)
    for total in (state.throughput, state.rejected, state.demand_generated, network_wait_ticks(state)):
        running = fold(running, total)
    for seat in range(SEATS):
        running = fold(running, seat_wait_ticks(state, seat))
    running = fold(running, state.green_waves)
    for lanes in (state.full, state.ring):
        for link in range(LINKS):
            if LINK_LANE[link] < APPROACH_LANES and contains(lanes, LINK_LANE[link]):
                running = fold(running, link)
    state.hash = fold(running, state.tick)


@inlined
def taken_from_first_cell(lanes: Lanes, lane: int) -> int:
    """The lane's pattern, reversed so that bit 0 is its first cell."""
    cells = 0
    for to_go in range(i64(lanes.length[lane])):
        cells = cells << 1 | lanes.taken[lane] >> to_go & 1
    return cells


@inlined
def fold(running: int, value: int) -> int:
    mixed = u64(running) ^ u64(value) * u64(0x100000001B3)
    return (mixed << u64(13) | mixed >> u64(51)) * u64(0x9E3779B97F4A7C15)
