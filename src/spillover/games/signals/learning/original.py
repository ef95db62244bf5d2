"""The original's encoding: 201 numbers, and a verb, a phase and a delay for each signal."""

import numpy as np

from spillover.games.signals import constants as c
from spillover.games.signals.bots import give_order
from spillover.games.signals.city import JUNCTIONS, OWN_JUNCTION
from spillover.games.signals.config import Config
from spillover.games.signals.constants import SEATS, SIGNALS_PER_SEAT
from spillover.games.signals.records import Action, Seen
from spillover.kernels import Ints, Record, inlined, nested_array, real, reals, u64
from spillover.learning import UNSCALED, Encoding

PRESETS = ("grid4x4", "rushhour")


class DetectorRow(Record):
    phase = real(np.float32)
    ticks_in_phase = real(np.float32)
    queue = reals(np.float32, 4)


class ApproachRow(Record):
    queue = real(np.float32)
    full = real(np.float32)
    blocked_ticks = real(np.float32)


class ExitRow(Record):
    load = real(np.float32)
    full = real(np.float32)


class SignalRow(Record):
    phase = real(np.float32)
    ticks_in_phase = real(np.float32)
    order_age = real(np.float32)
    approaches = nested_array(ApproachRow, 4)
    exits = nested_array(ExitRow, 4)


class Observation(Record):
    preset = reals(np.float32, len(PRESETS))
    seat = reals(np.float32, SEATS)
    tick = real(np.float32)
    throughput = real(np.float32)
    demand = real(np.float32)
    rejected = real(np.float32)
    wait_ticks = real(np.float32)
    waves = real(np.float32)
    own_wait_ticks = real(np.float32)
    detectors = nested_array(DetectorRow, JUNCTIONS)
    signals = nested_array(SignalRow, SIGNALS_PER_SEAT)


def encoding(config: Config) -> Encoding:
    return Encoding(
        blank=Observation(preset=[config.variant == preset for preset in PRESETS]),
        observe=observe,
        bounds=UNSCALED,
        choices=(len(c.VERB_NAMES), c.PHASES, config.turn_ticks - c.DELAY_MARGIN + 1) * SIGNALS_PER_SEAT,
        decide=decide,
    )


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    observation.seat[seen.place] = 1
    observation.tick = seen.tick / seen.rules.max_ticks
    observation.throughput = seen.throughput / max(1, 2 * seen.rules.par_throughput)
    observation.demand, observation.rejected = seen.demand / 1000, seen.rejected / 1000
    observation.wait_ticks, observation.own_wait_ticks = seen.wait_ticks / 100_000, seen.own_wait_ticks / 50_000
    observation.waves = seen.waves / 100
    for junction in range(JUNCTIONS):
        row = observation.detectors[junction]
        row.phase, row.ticks_in_phase = seen.shown_phase[junction] / c.ALL_RED, seen.ticks_in_phase[junction] / 60
        for side in range(4):
            row.queue[side] = seen.queue[junction, side] / seen.rules.gate_queue_cap
    for own in range(SIGNALS_PER_SEAT):
        detector = observation.detectors[OWN_JUNCTION[u64(seen.place), own]]
        observe_signal(seen, own, detector, observation.signals[own])


@inlined
def observe_signal(seen: Seen, own: int, detector: DetectorRow, row: SignalRow) -> None:
    row.phase, row.ticks_in_phase, row.order_age = detector.phase, detector.ticks_in_phase, seen.order_age[own] / 32
    for side in range(4):
        approach, way_out = row.approaches[side], row.exits[side]
        approach.queue, approach.full = detector.queue[side], seen.link_full[own, side]
        approach.blocked_ticks = seen.blocked_ticks[own, side] / seen.rules.max_ticks
        way_out.load = seen.exit_cars[own, side] / seen.exit_capacity[own, side]
        way_out.full = seen.exit_cars[own, side] == seen.exit_capacity[own, side]


@inlined
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    for own in range(SIGNALS_PER_SEAT):
        give_order(action, own, chosen[3 * own], chosen[3 * own + 1], chosen[3 * own + 2])
