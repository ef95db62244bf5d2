"""The names and fixed numbers of Signals. The map is in `city`, and all that can be set is in `config`."""

SEATS = 4
ALIASES = ("Alpha", "Beta", "Gamma", "Delta")
QUADRANTS = ("NW", "NE", "SW", "SE")
SIGNALS_PER_SEAT = 4

PHASE_NAMES = ("NSG", "NSL", "EWG", "EWL")
NSG, NSL, EWG, EWL = range(4)
PHASES = len(PHASE_NAMES)
ALL_RED = PHASES
SHOWN_PHASE_NAMES = (*PHASE_NAMES, "CLR")
PHASE_MEANINGS = ("N,S through+right", "N,S left", "E,W through+right", "E,W left")

VERB_NAMES = ("hold", "phase", "wave", "auto")
HOLD, PHASE, WAVE, AUTO = range(4)

RESULT_NAMES = ("unknown", "ran", "deferred", "overridden", "repaired")
UNKNOWN, RAN, DEFERRED, OVERRIDDEN, REPAIRED = range(5)

MOVEMENT_NAMES = (None, "through", "left", "right")
NO_CAR, THROUGH, LEFT, RIGHT = range(4)

CAUSE_NAMES = (None, "phase", "spillback")
NOT_BLOCKED, BY_PHASE, BY_SPILLBACK = range(3)

END_RULES = ("", "cleared", "gridlock", "fullPeriod")
RUNNING, CLEARED, GRIDLOCK, FULL_PERIOD = range(4)

EVENT_NAMES = (
    "starve",
    "phasechange",
    "phasechangedeferred",
    "wave",
    "cross",
    "exit",
    "enter",
    "spawn",
    "reject",
    "spillback",
    "spillclear",
    "gridlock",
)
(
    STARVE_EVENT,
    PHASE_CHANGE_EVENT,
    DEFERRED_EVENT,
    WAVE_EVENT,
    CROSS_EVENT,
    EXIT_EVENT,
    ENTER_EVENT,
    SPAWN_EVENT,
    REJECT_EVENT,
    SPILLBACK_EVENT,
    SPILL_CLEAR_EVENT,
    GRIDLOCK_EVENT,
) = range(len(EVENT_NAMES))

NONE = -1  # no junction, link, gate or car

CAR_SCORE = 1_000_000
NETWORK_WAIT_UNIT, MOST_NETWORK_WAIT_UNITS, NETWORK_WAIT_PENALTY = 200, 999, 1000
SEAT_WAIT_UNIT, MOST_SEAT_WAIT_UNITS, SEAT_WAIT_PENALTY = 800, 99, 10

MOST_CARS = 1024
MOST_TICKS = 4096
LONGEST_TURN = 64
LONGEST_LINK = 16
LONGEST_GATE_QUEUE = 64
LARGEST_WAVE = 64
DELAY_MARGIN = 2  # a wave's delay is at most a turn less this
FULL_LINKS_SHOWN = 6
LONGEST_SAY = 120
LONGEST_NOTES = 240
