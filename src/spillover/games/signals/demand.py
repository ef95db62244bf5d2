"""The only chance in Signals: where and when cars turn up, and where they are going."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import GATE_JUNCTION, GATE_QUEUE, GATES, opposite_gate
from spillover.games.signals.constants import NONE
from spillover.games.signals.lane_sets import take_lowest
from spillover.games.signals.records import State
from spillover.kernels import EventLog, clear, emit, i64, inlined, u64

THOUSAND = u64(1000)


@inlined
def create_demand(state: State, log: EventLog | None) -> bool:
    """Tells whether any car was made."""
    if state.tick >= state.rules.demand_end_tick:
        return False
    rate, cars_before, arrivals = demand_permille(state), state.car_count, 0
    for gate in range(GATES):
        arrivals |= i64(i64(mix64(state.seed, gate, state.tick) % THOUSAND) < rate) << gate
    while arrivals:
        gate, arrivals = take_lowest(arrivals)
        arrive(state, gate, log)
    return state.car_count > cars_before


@inlined
def demand_permille(state: State) -> int:
    rules = state.other_rules
    if state.tick < rules.demand_peak_start:
        return rules.demand_warm_permille
    return rules.demand_peak_permille if state.tick < rules.demand_peak_end else rules.demand_decline_permille


@inlined
def arrive(state: State, gate: int, log: EventLog | None) -> None:
    gates, junction, chance = state.gates, i64(GATE_JUNCTION[gate]), mix64(state.seed, gate, state.tick)
    through_runner = i64((chance >> u64(10)) % THOUSAND) < state.other_rules.through_runner_permille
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
    bits = (u64(seed) ^ u64(gate) * u64(1_000_003) ^ u64(tick) * u64(6364136223846793005)) + u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return bits ^ bits >> u64(31)
