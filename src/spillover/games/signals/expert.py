"""The expert: for each signal, forecast a turn under every order, and give the one whose crossings are worth most."""

from typing import NamedTuple

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.city import APPROACH_LANES, LANE_OUT, OWN_JUNCTION, approach_of, junction_of, lane_into
from spillover.games.signals.forecast import (
    AUTO_PLAN,
    DELAYS,
    ONE,
    PLANS,
    WAYS,
    ZERO,
    Forecast,
    blank_forecast,
    cars_due,
    delay_of,
    foresee_lights,
    heading_of,
    horizon,
    is_green,
    meet_head_car,
    phase_for,
    run_tick,
)
from spillover.games.signals.records import Seen
from spillover.games.signals.routes import ROUTINGS, turning_shares
from spillover.kernels import f32, i64, inlined, kernel, table, u64

STRAIGHT_ACROSS = 0.6  # no view shows the true share
TURNING_SHARES = table([turning_shares(routing, STRAIGHT_ACROSS) for routing in ROUTINGS], np.float32)


class Tuning(NamedTuple):
    """Worth is counted in crossings from a nearly empty link into an empty one."""

    patience: float  # what is left of a crossing's worth if it comes a tick later
    crowding: float  # more for a crossing from a full link
    backlog: float  # more for each car queued at the junction before
    entry: float  # less for one that lets a car into the city
    left_turn: float  # a factor: a car that turns left holds up its whole lane
    toll: float  # less for one into a full link
    ring_toll: float  # less for one that joins a full loop round a block
    drain: float  # cars that an exit is taken to lose in a tick
    carry_over: float  # the share that counts of what the last phase could go on to serve
    blockage: float  # the cost of each car that is left behind an unserved left turn
    auto_cost: float  # `auto` is harder to foresee
    auto_blindness: float  # and more so for each full exit, to which it pays no heed


TUNING = Tuning(0.93, 0.7, 0.17, 0.4, 2.0, 1.4, 3.0, 0.02, 0.7, 0.55, 0.9, 1.5)


@kernel
def best_order(seen: Seen, own: int, tuning: Tuning) -> tuple[int, int, int]:
    """Its verb, phase and delay."""
    forecast = blank_forecast()
    foresee_lights(seen, own, forecast)
    for plan in range(PLANS):
        forecast.value[plan] = 0
    forecast.value[AUTO_PLAN] = -tuning.auto_cost
    for point in range(4):
        forecast.value[AUTO_PLAN] -= tuning.auto_blindness * (free_cells(seen, own, point) == 0)
        if seen.inbound_cars[own, point]:
            value_approach(seen, own, point, tuning, forecast)
    best = DELAYS * i64(seen.own_phase[own])
    for plan in range(PLANS):
        best = plan if forecast.value[plan] > forecast.value[best] else best
    delay = delay_of(seen, best, seen.shown_phase[OWN_JUNCTION[u64(seen.place), own]] == c.ALL_RED)
    return c.AUTO if best == AUTO_PLAN else c.WAVE if delay else c.PHASE, best // DELAYS, delay


@inlined
def value_approach(seen: Seen, own: int, approach: int, tuning: Tuning, forecast: Forecast) -> None:
    lane = lane_into(OWN_JUNCTION[u64(seen.place), own], approach)
    worth, weight = urgency(seen, own, approach, tuning), 1.0
    for way in range(WAYS):
        heading = heading_of(approach, way)
        forecast.share[way] = TURNING_SHARES[seen.routing, lane, heading]
        forecast.worth[way] = worth * (1 if way else tuning.left_turn) - toll(seen, own, approach, way, tuning)
        forecast.room[way] = free_cells(seen, own, heading)
    meet_head_car(seen, own, approach, forecast)
    for tick in range(horizon(seen)):
        run_tick(forecast, approach, tick, cars_due(seen, own, approach, tick), f32(weight))
        weight *= tuning.patience
        for way in range(WAYS):
            forecast.room[way] += tuning.drain
    carry_over, blockage = f32(weight * tuning.carry_over), f32(weight * worth * tuning.blockage)
    value_what_is_left(forecast, approach, horizon(seen), f32(seen.inbound_cars[own, approach]), carry_over, blockage)


@inlined
def value_what_is_left(
    forecast: Forecast, approach: int, tick: int, cars: float, carry_over: float, blockage: float
) -> None:
    """The next turn starts on this one's last phase. A left turn seldom has another behind it."""
    for way in range(WAYS):
        phase, share, worth = phase_for(approach, way), forecast.share[way], carry_over * forecast.worth[way]
        most_served, cost = (cars, ZERO) if way else (ONE, blockage)
        for plan in range(PLANS):
            waiting = max(cars - forecast.gone[plan], ZERO)
            wanted = forecast.wanted[way, plan] + share * forecast.crossing[way, plan]
            served, unserved = worth * min(waiting, most_served), -cost * waiting
            forecast.value[plan] += wanted * (served if is_green(forecast, phase, plan, tick) else unserved)


@inlined
def urgency(seen: Seen, own: int, approach: int, tuning: Tuning) -> float:
    """What it is worth to take a car off this approach."""
    worth = 1 + tuning.crowding * seen.inbound_cars[own, approach] / seen.exit_capacity[own, approach]
    way_back = LANE_OUT[OWN_JUNCTION[u64(seen.place), own], approach]
    if way_back >= APPROACH_LANES:
        return worth - tuning.entry
    return worth + tuning.backlog * seen.queue[junction_of(way_back), approach]


@inlined
def toll(seen: Seen, own: int, approach: int, way: int, tuning: Tuning) -> float:
    """What it costs to put a car on the exit. A right turn from within the city stays in the loop that it was in."""
    junction, heading = OWN_JUNCTION[u64(seen.place), own], heading_of(approach, way)
    lane = i64(LANE_OUT[junction, heading])
    if lane >= APPROACH_LANES:
        return 0.0
    fullness = seen.exit_cars[own, heading] / seen.exit_capacity[own, heading]
    joins_loop = seen.routing != 0 and (way != WAYS - 1 or LANE_OUT[junction, approach] >= APPROACH_LANES)
    return tuning.toll * fullness**2 + (
        tuning.ring_toll * loop_fullness(seen, lane, fullness) ** 2 if joins_loop else 0
    )


@inlined
def loop_fullness(seen: Seen, lane: int, fullness: float) -> float:
    """The mean fullness of this lane and the three that right turns lead through; 0 if they lead out of the city."""
    for _ in range(3):
        lane = i64(LANE_OUT[junction_of(lane), heading_of(approach_of(lane), WAYS - 1)])
        if lane >= APPROACH_LANES:
            return 0.0
        cells = seen.rules.ew_link_cells if approach_of(lane) & 1 else seen.rules.ns_link_cells
        fullness += seen.queue[junction_of(lane), approach_of(lane)] / cells
    return fullness / 4


@inlined
def free_cells(seen: Seen, own: int, heading: int) -> int:
    """Cars roll straight out through a gate, so its link always has room."""
    if LANE_OUT[OWN_JUNCTION[u64(seen.place), own], heading] >= APPROACH_LANES:
        return c.LONGEST_LINK
    return i64(seen.exit_capacity[own, heading]) - i64(seen.exit_cars[own, heading])
