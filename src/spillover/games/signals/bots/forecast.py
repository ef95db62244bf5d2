"""What the orders that a signal could be given would do in the coming turn, as far as its controller can tell.

A *plan* is one such order. Arrays run over the plans, so that vector instructions forecast them all at once.
"""

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.city import OWN_JUNCTION
from spillover.games.signals.records import Seen
from spillover.games.signals.rules.lights import busiest_phase, pressure, serving_phase
from spillover.kernels import Record, f32, i32, i64, inlined, integers, on_stack, reals, table, u64

# Plan `DELAYS * phase + delay` is a wave. A plan with the last delay would repeat another, so one is `auto` instead.
DELAYS = 8
PLANS = DELAYS * c.PHASES
AUTO_PLAN = DELAYS - 1
SHORTEST_HORIZON, LONGEST_HORIZON = 8, 30

WAYS = 3  # out of a junction: left, through and right
WAY_MOVEMENT = table([c.LEFT, c.THROUGH, c.RIGHT])
ZERO, ONE = f32(0), f32(1)


class Forecast(Record):
    green = integers(np.int32, c.PHASES, PLANS)  # a bit for each tick on which the phase shows
    value = reals(np.float32, PLANS)

    # The approach in hand, by way.
    share = reals(np.float32, WAYS)  # of its cars
    worth = reals(np.float32, WAYS)  # of a crossing
    room = reals(np.float32, WAYS)  # cars that the exit can take
    wanted = reals(np.float32, WAYS, PLANS)  # the chance that the head car is ready to go that way
    crossing = reals(np.float32, WAYS, PLANS)  # the chance that a car went on the last tick
    crossed = reals(np.float32, WAYS, PLANS)  # cars expected so far
    gone = reals(np.float32, PLANS)  # the same, all ways together


blank_forecast = on_stack(Forecast)


@inlined
def heading_of(approach: int, way: int) -> int:
    return approach + 1 + way & 3


@inlined
def phase_for(approach: int, way: int) -> int:
    return serving_phase(approach, c.THROUGH if way else c.LEFT)


@inlined
def horizon(seen: Seen) -> int:
    """A turn, or longer if a change of phase would have no time to pay."""
    rules = seen.rules
    return min(max(rules.turn_ticks, rules.clear_ticks + rules.min_green_ticks, SHORTEST_HORIZON), LONGEST_HORIZON)


@inlined
def delay_of(seen: Seen, plan: int, clearing: bool) -> int:
    """A clearance takes the wish of its last tick, so to wait during one would bring back the old phase."""
    return 0 if clearing else min(plan % DELAYS, DELAYS - 2, seen.rules.turn_ticks - c.DELAY_MARGIN)


@inlined
def foresee_lights(seen: Seen, own: int, forecast: Forecast) -> None:
    junction, present = OWN_JUNCTION[u64(seen.place), own], i64(seen.own_phase[own])
    clearing = seen.shown_phase[junction] == c.ALL_RED
    earliest = min(max(seen.rules.min_green_ticks - 1 - seen.ticks_in_phase[junction], 0), LONGEST_HORIZON)
    shut = min(max(seen.rules.clear_ticks >> clearing, 1), LONGEST_HORIZON)
    for phase in range(c.PHASES):
        for plan in range(PLANS):
            forecast.green[phase, plan] = 0
    for plan in range(PLANS):
        change, ordered = max(delay_of(seen, plan, clearing), earliest), plan // DELAYS
        if plan != AUTO_PLAN:
            forecast.green[present, plan] = (1 << change) - 1 if ordered != present or clearing else -1
            forecast.green[ordered, plan] |= -1 << change + shut
    foresee_auto(seen, own, earliest, shut * clearing, forecast)


@inlined
def foresee_auto(seen: Seen, own: int, earliest: int, shut: int, forecast: Forecast) -> None:
    """`auto` does not count a queue that is moving, so it leaves each phase as soon as it may for the next busiest."""
    rules, junction, phase = seen.rules, OWN_JUNCTION[u64(seen.place), own], i64(seen.own_phase[own])
    standing = coming = 0
    for approach in range(4):
        needed = serving_phase(approach, seen.stop_line[own, approach])
        standing += pressure(seen.queue[junction, approach], needed, rules.green_cap)
        coming += pressure(seen.inbound_cars[own, approach], needed, rules.green_cap)
    if shut:
        phase, earliest = busiest_phase(standing, phase, rules.switch_margin), shut + rules.min_green_ticks - 1
    for tick in range(horizon(seen) + 1):
        if earliest <= tick < horizon(seen):
            wish = busiest_phase(coming & ~(0xFF << 8 * phase) if tick else standing, phase, rules.switch_margin)
            if wish != phase:
                phase, shut = wish, tick + max(rules.clear_ticks, 1)
                earliest = shut + rules.min_green_ticks - 1
        forecast.green[phase, AUTO_PLAN] |= (tick >= shut) << tick


@inlined
def meet_head_car(seen: Seen, own: int, approach: int, forecast: Forecast) -> None:
    """Start on an approach. Only a car on the stop line shows where it is going."""
    movement = seen.stop_line[own, approach]
    for plan in range(PLANS):
        forecast.gone[plan] = 0
    for way in range(WAYS):
        chance = forecast.share[way] if movement == c.NO_CAR else f32(movement == WAY_MOVEMENT[way])
        for plan in range(PLANS):
            forecast.wanted[way, plan], forecast.crossing[way, plan], forecast.crossed[way, plan] = chance, 0, 0


@inlined
def cars_due(seen: Seen, own: int, approach: int, tick: int) -> float:
    """How many of the approach's cars can be at the stop line by this tick, if those in motion are evenly spread."""
    cars, nearest = i64(seen.inbound_cars[own, approach]), i64(seen.nearest_ticks[own, approach])
    first = max(i64(seen.queue[OWN_JUNCTION[u64(seen.place), own], approach]), 1)
    spread = max(i64(seen.exit_capacity[own, approach]) - 1 - nearest, 1)
    return f32(0 if tick < nearest else first + (cars - first) * min((tick - nearest) / spread, 1))


@inlined
def is_green(forecast: Forecast, phase: int, plan: int, tick: int) -> bool:
    return i32(forecast.green[u64(phase), plan] & i32(1 << tick)) != 0


@inlined
def run_tick(forecast: Forecast, approach: int, tick: int, due: float, weight: float) -> None:
    """The car behind one that crosses is ready on the next tick, or a tick later if it goes the same way."""
    for way in range(WAYS):
        phase, share, room = phase_for(approach, way), forecast.share[way], forecast.room[way]
        worth = weight * forecast.worth[way]
        if not share:
            continue
        for plan in range(PLANS):
            able = max(min(due - forecast.gone[plan], room - forecast.crossed[way, plan], ONE), ZERO)
            flow = able * forecast.wanted[way, plan] * (ONE if is_green(forecast, phase, plan, tick) else ZERO)
            forecast.wanted[way, plan] += share * (forecast.crossing[way, plan] - flow) - flow
            forecast.crossing[way, plan] = flow
            forecast.crossed[way, plan] += flow
            forecast.value[plan] += worth * flow
    for plan in range(PLANS):
        moved_up = forecast.crossing[0, plan] + forecast.crossing[1, plan] + forecast.crossing[2, plan]
        forecast.gone[plan] += moved_up
        for way in range(WAYS):
            forecast.wanted[way, plan] += forecast.share[way] * moved_up
