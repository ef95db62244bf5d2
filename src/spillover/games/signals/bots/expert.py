"""The expert: for each signal, forecast a turn under every order, and give the one whose crossings are worth most."""

from typing import NamedTuple

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.bots.forecast import (
    AUTO_PLAN,
    DELAYS,
    ONE,
    PLANS,
    SHORTEST_HORIZON,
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
from spillover.games.signals.city import APPROACH_LANES, LANE_OUT, OWN_JUNCTION, approach_of, junction_of, lane_into
from spillover.games.signals.records import Seen
from spillover.games.signals.routes import ROUTINGS, turning_shares
from spillover.kernels import f32, i64, inlined, kernel, table, u64

AUTO_GAIN = 0.5  # for each further tick of a long turn, in which only `auto` can answer cars that are not yet in sight
CLOSING_TICKS = 64  # about as long as a car takes to get through a busy city
STRAIGHT_ACROSS = 0.6  # no view shows the true share
TURNING_SHARES = table([turning_shares(routing, STRAIGHT_ACROSS) for routing in ROUTINGS], np.float32)


class Tuning(NamedTuple):
    """Worth is counted in crossings from a nearly empty link into an empty one."""

    patience: float  # what is left of a crossing's worth if it comes a tick later
    crowding: float  # more for a crossing from a full link
    backlog: float  # more for each car queued to come straight on from the junction before
    side_backlog: float  # and, if the link is full, for each in that junction's side streets
    entry: float  # less for one that lets a car into the city
    late_entry: float  # less again at the very end, when that car cannot get out in time
    late_exit: float  # more at the very end for one that takes a car out
    left_turn: float  # a factor: a car that turns left holds up its whole lane
    toll: float  # less for one into a full link
    onward_toll: float  # and for one into a link that leads to full links
    drain: float  # cars that an exit is taken to lose in a tick
    carry_over: float  # the share that counts of what the last phase could go on to serve
    auto_cost: float  # `auto` is harder to foresee
    auto_blindness: float  # and more so for each full exit, to which it pays no heed


TUNING = Tuning(0.91, 2.05, 0.43, 0.42, 0.92, 0.94, 6.39, 2.91, 1.64, 1.09, 0.19, 0.29, 0.26, 1.34)


@kernel
def best_order(seen: Seen, own: int, tuning: Tuning) -> tuple[int, int, int]:
    """Its verb, phase and delay."""
    forecast = blank_forecast()
    foresee_lights(seen, own, forecast)
    for plan in range(PLANS):
        forecast.value[plan] = 0
    forecast.value[AUTO_PLAN] = AUTO_GAIN * max(seen.rules.turn_ticks - SHORTEST_HORIZON, 0) - tuning.auto_cost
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
        forecast.worth[way] = worth * (1 if way else tuning.left_turn) - toll(seen, own, heading, tuning)
        forecast.room[way] = free_cells(seen, own, heading)
    meet_head_car(seen, own, approach, forecast)
    for tick in range(horizon(seen)):
        run_tick(forecast, approach, tick, cars_due(seen, own, approach, tick), f32(weight))
        weight *= tuning.patience
        for way in range(WAYS):
            forecast.room[way] += tuning.drain
    cars = f32(seen.inbound_cars[own, approach])
    value_what_is_left(forecast, approach, horizon(seen), cars, f32(weight * tuning.carry_over))


@inlined
def value_what_is_left(forecast: Forecast, approach: int, tick: int, cars: float, weight: float) -> None:
    """The next turn starts on this one's last phase. A left turn seldom has another behind it."""
    for way in range(WAYS):
        phase, share, worth = phase_for(approach, way), forecast.share[way], weight * forecast.worth[way]
        most_served = cars if way else ONE
        for plan in range(PLANS):
            wanted = forecast.wanted[way, plan] + share * forecast.crossing[way, plan]
            served = wanted * min(max(cars - forecast.gone[plan], ZERO), most_served)
            forecast.value[plan] += served * (worth if is_green(forecast, phase, plan, tick) else ZERO)


@inlined
def urgency(seen: Seen, own: int, approach: int, tuning: Tuning) -> float:
    """What it is worth to take a car off this approach."""
    worth = 1 + tuning.crowding * seen.inbound_cars[own, approach] / seen.exit_capacity[own, approach]
    way_back = LANE_OUT[OWN_JUNCTION[u64(seen.place), own], approach]
    if way_back >= APPROACH_LANES:
        return worth - tuning.entry - tuning.late_entry * lateness(seen)
    before = junction_of(way_back)
    at_the_sides = i64(seen.queue[before, approach + 1 & 3]) + i64(seen.queue[before, approach + 3 & 3])
    worth += tuning.backlog * seen.queue[before, approach]
    return worth + tuning.side_backlog * at_the_sides * seen.link_full[own, approach]


@inlined
def toll(seen: Seen, own: int, heading: int, tuning: Tuning) -> float:
    """What it costs to put a car on this exit."""
    lane = i64(LANE_OUT[OWN_JUNCTION[u64(seen.place), own], heading])
    if lane >= APPROACH_LANES:
        return -tuning.late_exit * lateness(seen)
    fullness = seen.exit_cars[own, heading] / seen.exit_capacity[own, heading]
    return tuning.toll * fullness * fullness + tuning.onward_toll * onward_fullness(seen, lane)


@inlined
def onward_fullness(seen: Seen, lane: int) -> float:
    """How much of its next link a car from this lane can expect to find queued."""
    fullness = 0.0
    for heading in range(4):
        onward = i64(LANE_OUT[junction_of(lane), heading])
        if onward < APPROACH_LANES:
            cells = seen.rules.ew_link_cells if heading & 1 else seen.rules.ns_link_cells
            queue = seen.queue[junction_of(onward), approach_of(onward)]
            fullness += TURNING_SHARES[seen.routing, lane, heading] * queue / cells
    return fullness


@inlined
def lateness(seen: Seen) -> float:
    """0 until the closing ticks, and 1 at the end."""
    return max(1 - (seen.rules.max_ticks - seen.tick) / CLOSING_TICKS, 0.0)


@inlined
def free_cells(seen: Seen, own: int, heading: int) -> int:
    """Cars roll straight out through a gate, so its link always has room."""
    if LANE_OUT[OWN_JUNCTION[u64(seen.place), own], heading] >= APPROACH_LANES:
        return c.LONGEST_LINK
    return i64(seen.exit_capacity[own, heading]) - i64(seen.exit_cars[own, heading])
