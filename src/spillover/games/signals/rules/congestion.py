"""What a tick measures: waiting, full links, and rings of full links."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import (
    APPROACH_LANES,
    ENTRY_LANE,
    GATE_JUNCTION,
    GATES,
    INNER_LINKS,
    LINK_JUNCTION,
    LINK_LANE,
    LINKS,
    OWN_JUNCTION,
    OWNER,
    lane_into,
)
from spillover.games.signals.constants import NONE
from spillover.games.signals.records import Lanes, State
from spillover.games.signals.rules.lane_sets import by_gate, by_lane, contains, take_lowest
from spillover.kernels import EventLog, emit, i64, inlined, kernel, popcount
from spillover.kernels.lanes import bits, store

INNER_LANES = ~sum(1 << lane for lane in ENTRY_LANE.tolist())


@inlined
def count_waiting(state: State) -> None:
    """By lane and by gate. The sums by seat are made only when they are wanted."""
    lanes, gates = state.lanes, state.gates
    store(lanes.wait_ticks, by_lane(lanes.wait_ticks) + by_lane(lanes.queue))
    store(gates.wait_ticks, by_gate(gates.wait_ticks) + by_gate(gates.queued))


@kernel
def seat_wait_ticks(state: State, seat: int) -> int:
    total = 0
    for own in range(c.SIGNALS_PER_SEAT):
        for approach in range(4):
            total += state.lanes.wait_ticks[lane_into(OWN_JUNCTION[seat, own], approach)]
    for gate in range(GATES):
        total += state.gates.wait_ticks[gate] * (OWNER[GATE_JUNCTION[gate]] == seat)
    return total


@kernel
def network_wait_ticks(state: State) -> int:
    total = 0
    for lane in range(APPROACH_LANES):
        total += state.lanes.wait_ticks[lane]
    for gate in range(GATES):
        total += state.gates.wait_ticks[gate]
    return total


@inlined
def measure_spillback(state: State, log: EventLog | None) -> None:
    """An exit is never full, because a car leaves as soon as it reaches the last cell."""
    lanes = state.lanes
    if log is not None:
        report_spillback(lanes, log)
    are_full = by_lane(lanes.taken) == by_lane(lanes.all_cells)
    store(lanes.full_ticks, (by_lane(lanes.full_ticks) + 1) * are_full)
    full = bits(are_full)
    state.spillbacks += popcount(full & ~state.full)
    state.spillback_ticks += full != 0
    state.full = full


@inlined
def is_full(lanes: Lanes, lane: int) -> bool:
    return lanes.taken[lane] == lanes.all_cells[lane]


@kernel
def report_spillback(lanes: Lanes, log: EventLog | None) -> None:
    for link in range(LINKS):
        lane = LINK_LANE[link]
        if lane < APPROACH_LANES and is_full(lanes, lane) != (lanes.full_ticks[lane] > 0):
            kind = c.SPILLBACK_EVENT if is_full(lanes, lane) else c.SPILL_CLEAR_EVENT
            emit(log, kind, (i64(LINK_JUNCTION[link]), link, NONE, i64(lanes.full_ticks[lane])))


@inlined
def look_for_ring(state: State, log: EventLog | None) -> None:
    """A *stuck* lane has been full for `ring_ticks`. A ring is a loop of them, each head car waiting for the next.

    An inner lane keeps its head car for as long as it stays full. So a ring never clears, and the answer can change
    only through a lane that has just become stuck and leads into a loop.
    """
    lanes, ring_ticks = state.lanes, state.other_rules.ring_ticks
    newly_stuck = bits(by_lane(lanes.full_ticks) == ring_ticks) & INNER_LANES
    while newly_stuck:
        lane, newly_stuck = take_lowest(newly_stuck)
        stuck = bits(by_lane(lanes.full_ticks) >= ring_ticks) & INNER_LANES
        if loop_ahead(lanes, stuck, lane):
            record_ring(state, stuck, log)
    state.gridlock_ticks += state.ring != 0


@kernel
def loop_ahead(lanes: Lanes, stuck: int, lane: int) -> int:
    """The loop that a walk from this lane ends in, as a set. It is empty if the walk leaves the stuck lanes."""
    visited = visited_twice = 0
    while lane < APPROACH_LANES and contains(stuck & ~visited_twice, lane):
        visited_twice |= visited & 1 << lane
        visited |= 1 << lane
        lane = i64(lanes.front_next_lane[lane])
    return visited_twice


@kernel
def record_ring(state: State, stuck: int, log: EventLog | None) -> None:
    """Of several loops, the ring is the one that the lowest-numbered link leads into."""
    ring = 0
    for link in range(INNER_LINKS):
        ring = ring if ring else loop_ahead(state.lanes, stuck, i64(LINK_LANE[link]))
    for link in range(INNER_LINKS):
        if contains(ring, LINK_LANE[link]) and not state.ring:
            emit(log, c.GRIDLOCK_EVENT, (i64(LINK_JUNCTION[link]), link, NONE, popcount(ring)))
            break
    state.ring = ring
