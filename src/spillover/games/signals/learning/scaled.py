"""Signals' own encoding."""

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.bots import give_order
from spillover.games.signals.city import JUNCTIONS, OWN_JUNCTION, lane_into
from spillover.games.signals.config import Config
from spillover.games.signals.constants import PHASES, SEATS, SIGNALS_PER_SEAT
from spillover.games.signals.records import Action, Seen
from spillover.games.signals.rules.lane_sets import contains
from spillover.kernels import Ints, Record, inlined, nested_array, real, reals, u64
from spillover.learning import Encoding, magnitude, share

CARS, WAITING, TICKS = 14, 20, 8  # doublings: of an episode's cars, of their waiting, and of a phase's length
AUTO_CHOICE, FIRST_PHASE = 0, 2  # the choices of order: auto, hold, and then each phase


class ApproachFeatures(Record):
    queue = real(np.float32)
    cars = real(np.float32)
    full = real(np.float32)
    nearness = real(np.float32)  # of the foremost car: 1 on the stop line, 0 with none
    movement = reals(np.float32, c.RIGHT)  # of the head car: through, left, right
    blocked = real(np.float32)
    blocked_by_spillback = real(np.float32)
    exit_load = real(np.float32)  # of the link that leaves on the same side


class SignalFeatures(Record):
    phase = reals(np.float32, PHASES)
    green_served = real(np.float32)  # 1 once it may switch
    overridden = real(np.float32)
    verb = reals(np.float32, len(c.VERB_NAMES))
    order_phase = reals(np.float32, PHASES)
    delay = real(np.float32)
    approaches = nested_array(ApproachFeatures, 4)


class DetectorFeatures(Record):
    phase = reals(np.float32, len(c.SHOWN_PHASE_NAMES))
    ticks_in_phase = real(np.float32)
    queue = reals(np.float32, 4)
    jam = reals(np.float32, 4)  # a half for a link that the view lists as full, and a half for one in the ring


class Observation(Record):
    seat = reals(np.float32, SEATS)
    progress = real(np.float32)
    demand_progress = real(np.float32)
    throughput = real(np.float32)
    cars_in_city = real(np.float32)
    rejected = real(np.float32)
    waves = real(np.float32)
    wait = real(np.float32)
    own_wait = real(np.float32)
    signals = nested_array(SignalFeatures, SIGNALS_PER_SEAT)
    detectors = nested_array(DetectorFeatures, JUNCTIONS)


def encoding(config: Config) -> Encoding:
    choices = (FIRST_PHASE + PHASES, config.turn_ticks - c.DELAY_MARGIN + 1) * SIGNALS_PER_SEAT
    return Encoding(blank=Observation(), observe=observe, choices=choices, decide=decide)


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    rules = seen.rules
    longest_link = max(rules.ew_link_cells, rules.ns_link_cells, rules.ew_gate_cells, rules.ns_gate_cells)
    observation.seat[seen.place] = 1
    observation.progress = share(seen.tick, rules.max_ticks)
    observation.demand_progress = share(seen.tick, max(1, rules.demand_end_tick))
    observation.throughput = share(seen.throughput, max(1, 2 * rules.par_throughput))
    observation.cars_in_city = share(seen.demand - seen.rejected - seen.throughput, c.MOST_CARS)
    observation.rejected, observation.waves = magnitude(seen.rejected, CARS), magnitude(seen.waves, CARS)
    observation.wait = magnitude(seen.wait_ticks, WAITING)
    observation.own_wait = magnitude(seen.own_wait_ticks, WAITING)
    for own in range(SIGNALS_PER_SEAT):
        observe_signal(seen, own, longest_link, observation.signals[own])
    for junction in range(JUNCTIONS):
        observe_detector(seen, junction, longest_link, observation.detectors[junction])


@inlined
def observe_signal(seen: Seen, own: int, longest_link: int, features: SignalFeatures) -> None:
    junction, verb = OWN_JUNCTION[u64(seen.place), own], seen.verb[own]
    features.phase[seen.own_phase[own]] = features.verb[verb] = 1
    features.green_served = share(seen.ticks_in_phase[junction], seen.rules.min_green_ticks)
    features.overridden = seen.last_result[own] == c.OVERRIDDEN
    features.order_phase[seen.order_phase[own]] = (verb == c.PHASE) | (verb == c.WAVE)
    features.delay = share(seen.delay[own], seen.rules.turn_ticks)
    for side in range(4):
        approach, cars = features.approaches[side], seen.inbound_cars[own, side]
        approach.queue = share(seen.queue[junction, side], longest_link)
        approach.cars, approach.full = share(cars, longest_link), seen.link_full[own, side]
        approach.nearness = share((longest_link - seen.nearest_ticks[own, side]) * (cars > 0), longest_link)
        for movement in range(c.THROUGH, c.RIGHT + 1):
            approach.movement[movement - c.THROUGH] = seen.stop_line[own, side] == movement
        approach.blocked = share(seen.blocked_ticks[own, side], seen.rules.max_red_ticks)
        approach.blocked_by_spillback = seen.cause[own, side] == c.BY_SPILLBACK
        approach.exit_load = share(seen.exit_cars[own, side], seen.exit_capacity[own, side])


@inlined
def observe_detector(seen: Seen, junction: int, longest_link: int, features: DetectorFeatures) -> None:
    features.phase[seen.shown_phase[junction]] = 1
    features.ticks_in_phase = magnitude(seen.ticks_in_phase[junction], TICKS)
    for side in range(4):
        lane = lane_into(junction, side)
        features.queue[side] = share(seen.queue[junction, side], longest_link)
        features.jam[side] = 0.5 * contains(seen.spillback, lane) + 0.5 * contains(seen.ring, lane)


@inlined
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    for own in range(SIGNALS_PER_SEAT):
        order, delay = chosen[2 * own], chosen[2 * own + 1]
        if order >= FIRST_PHASE:
            give_order(action, own, c.WAVE if delay else c.PHASE, order - FIRST_PHASE, delay)
        else:
            give_order(action, own, c.AUTO if order == AUTO_CHOICE else c.HOLD, 0, 0)
