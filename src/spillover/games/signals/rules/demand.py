"""The only chance in Signals: where and when cars turn up, and where they are going."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import ENTRY_LANE, GATE_JUNCTION, GATE_QUEUE, GATES, opposite_gate
from spillover.games.signals.constants import NONE
from spillover.games.signals.records import TICKS_DRAWN_AT_ONCE, Params, State
from spillover.games.signals.rules.lane_sets import by_gate, take_lowest
from spillover.kernels import EventLog, clear, emit, i64, inlined, kernel, u32, u64
from spillover.kernels.lanes import bits

PIECE_BITS = 21
PIECE = u64((1 << PIECE_BITS) - 1)
MIDDLE_PLACE, HIGH_PLACE = (u64((1 << PIECE_BITS * place) % 1000) for place in (1, 2))


@inlined
def create_demand(state: State, log: EventLog | None) -> bool:
    """Tells whether any car was made."""
    if state.tick >= state.rules.demand_end_tick:
        return False
    cars_before, arrivals = state.car_count, gates_with_arrivals(state)
    while arrivals:
        gate, arrivals = take_lowest(arrivals)
        arrive(state, gate, log)
    return state.car_count > cars_before


@inlined
def gates_with_arrivals(state: State) -> int:
    since_drawn = (state.tick - 1) % TICKS_DRAWN_AT_ONCE
    if since_drawn == 0:
        draw_ahead(state, state.seed, state.tick)
    return bits(by_gate(state.gates.draws, GATES * since_drawn) < demand_permille(state))


@inlined
def draw_ahead(state: State, seed: int, first_tick: int) -> None:
    """The draws depend on nothing that happens, so several ticks' worth are made in one vector loop."""
    for draw in range(TICKS_DRAWN_AT_ONCE * GATES):
        state.gates.draws[draw] = folded(mix64(seed, draw % GATES, first_tick + draw // GATES))
    for draw in range(TICKS_DRAWN_AT_ONCE * GATES):  # in one long loop, each round would wait for the last
        state.gates.draws[draw] = u32(state.gates.draws[draw]) % u32(1000)


@kernel
def redraw(state: State, params: Params, seed: int) -> None:
    state.seed = seed
    draw_ahead(state, seed, state.tick + 1 - state.tick % TICKS_DRAWN_AT_ONCE)


@inlined
def folded(word: int) -> int:
    """The same modulo 1000, in 30 bits: three pieces, weighed by their places. Vector units cannot divide 64."""
    low, middle, high = word & PIECE, word >> u64(PIECE_BITS) & PIECE, word >> u64(2 * PIECE_BITS)
    return low + middle * MIDDLE_PLACE + high * HIGH_PLACE


@inlined
def demand_permille(state: State) -> int:
    rules = state.other_rules
    if state.tick < rules.demand_peak_start:
        return rules.demand_warm_permille
    return rules.demand_peak_permille if state.tick < rules.demand_peak_end else rules.demand_decline_permille


@inlined
def arrive(state: State, gate: int, log: EventLog | None) -> None:
    gates, junction, chance = state.gates, i64(GATE_JUNCTION[gate]), mix64(state.seed, gate, state.tick)
    through_runner = i64((chance >> u64(10)) % u64(1000)) < state.other_rules.through_runner_permille
    drawn = i64(chance >> u64(24)) % GATES
    destination = opposite_gate(gate) if through_runner | (drawn == gate) else drawn
    state.demand_generated += 1
    if gates.queued[gate] >= state.rules.gate_queue_cap:
        state.rejected += 1
        emit(log, c.REJECT_EVENT, (junction, NONE, gate))
    elif state.car_count == c.MOST_CARS:
        state.rejected += 1
    else:
        place = (i64(gates.admitted[gate]) + gates.queued[gate]) % c.LONGEST_GATE_QUEUE
        gates.cars[gate, place] = new_car(state, destination)
        gates.queued[gate] += 1
        state.wanted |= 1 << ENTRY_LANE[gate]
        emit(log, c.SPAWN_EVENT, (junction, NONE, gate, destination, i64(through_runner)))


@inlined
def new_car(state: State, destination: int) -> int:
    """Returns its slot."""
    slot = state.free_slots[u64(state.car_count)]
    state.car_count += 1
    state.slots_used = max(state.slots_used, state.car_count)
    car = state.cars[slot]
    clear(car)
    car.lane, car.destination, car.spawn_tick, car.due = GATE_QUEUE, destination, state.tick, state.tick + 1
    return slot


@inlined
def mix64(seed: int, gate: int, tick: int) -> int:
    """SplitMix64's output for a key made of the three."""
    word = (u64(seed) ^ u64(gate) * u64(1_000_003) ^ u64(tick) * u64(6364136223846793005)) + u64(0x9E3779B97F4A7C15)
    word = (word ^ word >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> u64(27)) * u64(0x94D049BB133111EB)
    return word ^ word >> u64(31)
