"""The records of Signals."""

import numpy as np

from spillover.engine import BaseAction, BaseSeen, BaseState
from spillover.games.signals import constants as c
from spillover.games.signals.city import APPROACH_LANES, CORRIDORS, GATES, JUNCTIONS, LANES
from spillover.games.signals.constants import SEATS, SIGNALS_PER_SEAT
from spillover.kernels import Record, integer, integers, nested, nested_array

TICKS_DRAWN_AT_ONCE = 4


class PublicRules(Record):
    """The settings that every view shows."""

    turn_ticks = integer()
    max_ticks = integer()
    ew_link_cells = integer()
    ns_link_cells = integer()
    ew_gate_cells = integer()
    ns_gate_cells = integer()
    gate_queue_cap = integer()
    min_green_ticks = integer()
    clear_ticks = integer()
    max_red_ticks = integer()
    demand_end_tick = integer()
    par_throughput = integer()
    switch_margin = integer()
    green_cap = integer()


class OtherRules(Record):
    demand_warm_permille = integer()
    demand_peak_start = integer()
    demand_peak_permille = integer()
    demand_peak_end = integer()
    demand_decline_permille = integer()
    through_runner_permille = integer()
    ring_ticks = integer()
    gridlock_stall_ticks = integer()
    wave_vehicles = integer()
    wave_window = integer()
    wave_crossings = integer()


class Params(Record):
    rules = nested(PublicRules)
    other_rules = nested(OtherRules)
    routes = integers(np.int64, JUNCTIONS, GATES)  # the heading out of a junction, by destination; no U-turns


class Signals(Record):
    """By junction."""

    phase = integers(np.int16, JUNCTIONS)
    requested = integers(np.int16, JUNCTIONS)
    clear_left = integers(np.int16, JUNCTIONS)
    override_left = integers(np.int16, JUNCTIONS)
    override_phase = integers(np.int16, JUNCTIONS)
    last_result = integers(np.int16, JUNCTIONS)
    verb = integers(np.int16, JUNCTIONS)
    order_phase = integers(np.int16, JUNCTIONS)
    delay = integers(np.int16, JUNCTIONS)
    order_age = integers(np.int16, JUNCTIONS)
    phase_since = integers(np.int16, JUNCTIONS)  # the tick of the last change


class Car(Record):
    """Brought up to date only when the car changes lane. `snapshot.locate` works out the rest."""

    lane = integer(np.uint8)
    ticket = integer(np.uint8)  # how many cars had joined its lane before it, modulo 256
    destination = integer(np.uint8)
    credited = integer(np.uint8)  # it has counted towards a green wave
    due = integer(np.int16)  # the tick on which it leaves its lane if it never waits; 0 in a free slot
    spawn_tick = integer(np.int16)
    earlier_wait = integer(np.int16)  # before it joined its lane
    earlier_stops = integer(np.int16)
    clean_crossings = integer(np.int16)
    blocked_by_spillback = integer(np.int16)


class Lanes(Record):
    """An array for each property, so that a loop over the lanes compiles to a few vector instructions.

    A *pattern* has a bit for each cell, counted back from the lane's end: bit 0 is the stop line. The *front* car is
    the foremost in its lane, and the *head* car once it is on the stop line.
    """

    taken = integers(np.uint16, LANES)  # pattern
    arriving = integers(np.uint16, LANES)  # pattern of a car that has just crossed, and must not roll in this tick
    first_cell = integers(np.uint16, LANES)  # pattern
    all_cells = integers(np.uint16, LANES)  # pattern
    queue = integers(np.uint16, LANES)
    wait_ticks = integers(np.uint16, LANES)  # at most 16 cars for 4095 ticks
    full_ticks = integers(np.uint16, APPROACH_LANES)
    blocked_by_phase = integers(np.uint16, APPROACH_LANES)  # the head car's count
    front_phase = integers(np.uint8, LANES)  # the phase that serves the front car; an exit's three mean nothing
    front_heading = integers(np.uint8, LANES)
    front_next_lane = integers(np.uint8, LANES)
    length = integers(np.uint8, LANES)
    joined = integers(np.uint8, LANES)  # cars so far, modulo 256; this and `departed` index `cars`
    departed = integers(np.uint8, LANES)
    stops = integers(np.uint64, APPROACH_LANES)  # four bits a car, front first: the stops that it has finished here
    cars = integers(np.uint16, LANES, c.LONGEST_LINK)  # a ring buffer of slots
    headings = integers(np.uint8, LANES, c.LONGEST_LINK)  # the same, of the way that each will go on


class Gates(Record):
    queued = integers(np.uint8, GATES)
    admitted = integers(np.uint8, GATES)  # modulo 256
    wait_ticks = integers(np.int32, GATES)
    draws = integers(np.int32, TICKS_DRAWN_AT_ONCE * GATES)  # by tick, then gate; one below the rate is a car
    cars = integers(np.uint16, GATES, c.LONGEST_GATE_QUEUE)  # a ring buffer of slots


class State(BaseState):
    """`done` is the end rule. A *set* of lanes is a number with a bit for each: see `lane_sets`."""

    seed = integer()
    rules = nested(PublicRules)
    other_rules = nested(OtherRules)
    turn_tick = integer()  # ticks run in this turn

    throughput = integer()
    demand_generated = integer()
    rejected = integer()
    crossings = integer()
    travel_ticks_total = integer()
    stops_total = integer()
    green_waves = integer()
    spillbacks = integer()
    spillback_ticks = integer()
    gridlock_ticks = integer()
    starvations = integer()
    deferred_switches = integer()
    stall_ticks = integer()
    served = integers(np.int64, SEATS)
    phase_changes = integers(np.int64, SEATS)
    orders_rejected = integers(np.int64, SEATS)

    wanted = integer()  # the set of entry lanes with a queue at their gate
    full = integer()  # a set
    ring = integer()  # a set
    car_count = integer()
    slots_used = integer()  # no slot from this one on has held a car
    routing = integer()  # which of `routes.ROUTINGS` the routes are

    lanes = nested(Lanes)
    gates = nested(Gates)
    signals = nested(Signals)
    routes = integers(np.uint8, JUNCTIONS, GATES)
    wave_counts = integers(np.int16, CORRIDORS)  # cars credited since the corridor's last wave
    wave_ticks = integers(np.int16, CORRIDORS, c.LARGEST_WAVE)  # a ring buffer of when they were
    free_slots = integers(np.uint16, c.MOST_CARS)  # a stack, whose top is at `car_count`
    cars = nested_array(Car, c.MOST_CARS)


DETECTORS, NETWORK_STATUS, OWN_DETAIL = 1, 2, 4


class Seen(BaseSeen):
    """`place` is the seat. Its own signals are in the order of `city.OWNED`, and approaches in compass order."""

    tick = integer()
    rules = nested(PublicRules)
    routing = integer()  # an index into `routes.ROUTINGS`
    queue = integers(np.uint8, JUNCTIONS, 4)
    own_phase = integers(np.uint8, SIGNALS_PER_SEAT)  # the stored phase, even during a clearance
    stop_line = integers(np.uint8, SIGNALS_PER_SEAT, 4)  # the head car's movement, or NO_CAR

    # DETECTORS
    shown_phase = integers(np.uint8, JUNCTIONS)  # ALL_RED during a clearance
    ticks_in_phase = integers(np.int16, JUNCTIONS)

    # NETWORK_STATUS
    throughput = integer()
    demand = integer()
    rejected = integer()
    waves = integer()
    wait_ticks = integer()
    own_wait_ticks = integer()
    spillback = integer()  # the set of lanes that the view lists as full
    ring = integer()  # a set of lanes

    # OWN_DETAIL
    verb = integers(np.uint8, SIGNALS_PER_SEAT)
    order_phase = integers(np.uint8, SIGNALS_PER_SEAT)  # 0 where the verb takes none, as is `delay`
    delay = integers(np.uint8, SIGNALS_PER_SEAT)
    last_result = integers(np.uint8, SIGNALS_PER_SEAT)
    order_age = integers(np.int16, SIGNALS_PER_SEAT)
    blocked_ticks = integers(np.int16, SIGNALS_PER_SEAT, 4)
    cause = integers(np.uint8, SIGNALS_PER_SEAT, 4)
    link_full = integers(np.uint8, SIGNALS_PER_SEAT, 4)
    inbound_cars = integers(np.uint8, SIGNALS_PER_SEAT, 4)
    nearest_ticks = integers(np.uint8, SIGNALS_PER_SEAT, 4)  # 0 with no car inbound
    exit_cars = integers(np.uint8, SIGNALS_PER_SEAT, 4)  # by heading
    exit_capacity = integers(np.uint8, SIGNALS_PER_SEAT, 4)


class Action(BaseAction):
    """An entry for each of the seat's signals. Fields that a verb ignores are stored and hashed all the same."""

    rank = integers(np.int32, SIGNALS_PER_SEAT)  # the order's place in the reply, from 1; 0 is no order
    verb = integers(np.int32, SIGNALS_PER_SEAT)
    phase = integers(np.int32, SIGNALS_PER_SEAT)
    delay = integers(np.int32, SIGNALS_PER_SEAT)
    repaired = integers(np.int32, SIGNALS_PER_SEAT)
    rejected = integer(np.int32)


ACTION_LIMITS = {
    "rank": (0, SIGNALS_PER_SEAT),
    "verb": (0, len(c.VERB_NAMES) - 1),
    "phase": (0, c.PHASES - 1),
    "delay": (0, c.LONGEST_TURN - c.DELAY_MARGIN),
    "repaired": (0, 1),
    "rejected": (0, 2**31 - 1),
}


class Measures(Record):
    throughput = integer(np.int32)
    rejected = integer(np.int32)
    network_wait_ticks = integer(np.int32)
    green_waves = integer(np.int32)
    spillbacks = integer(np.int32)
    starvations = integer(np.int32)
    gridlocks = integer(np.int32)
    served = integers(np.int32, SEATS)
    seat_wait_ticks = integers(np.int32, SEATS)
