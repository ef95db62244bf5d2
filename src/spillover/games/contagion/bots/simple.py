"""The bots that follow a rule of thumb."""

from spillover.games.contagion.constants import MAX_GATE, MAX_LOCKDOWN, MAX_TESTING, NEIGHBOUR, SLOTS
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import Ints, draw, inlined, lanes, popcount, table, u64

# The rates at which the sentinel turns a dial up one step: before the new strain is announced, and after.
# A row is filled up to four steps, so that one comparison takes it.
NEVER = 2**31 - 1
LOCKDOWN_STEPS = table([[1_000, 4_000, 12_500, 30_000], [800, 3_200, 10_000, 24_000]], "int32")
TESTING_STEPS = table([[0, 1_000, 12_500, NEVER], [0, 800, 10_000, NEVER]], "int32")
GATE_STEPS = table([[160, 800, NEVER, NEVER], [128, 640, NEVER, NEVER]], "int32")
load_steps, _ = lanes.of_width(MAX_LOCKDOWN)

LAGGARD_ALARM_RATE = 40_000
LAGGARD_LOCKDOWN = 3
LAGGARD_WEEKS = 3


@inlined
def sentinel(seen: Seen, action: Action, dice: int) -> None:
    rates, place, strain = seen.reports.rate, u64(seen.place), seen.strain_announced != 0
    action.lockdown = steps_reached(rates[place], LOCKDOWN_STEPS, strain)
    action.testing = steps_reached(rates[place], TESTING_STEPS, strain)
    for slot in range(SLOTS):
        action.gates[slot] = steps_reached(rates[u64(NEIGHBOUR[place, slot])], GATE_STEPS, strain)


@inlined
def steps_reached(rate: int, steps: Ints, strain: bool) -> int:
    return popcount(lanes.bits(rate >= load_steps(steps, strain)))


@inlined
def laggard(seen: Seen, action: Action, dice: int) -> None:
    if seen.recent[LAGGARD_WEEKS].peak_rate < LAGGARD_ALARM_RATE <= seen.recent[0].peak_rate:
        action.lockdown = LAGGARD_LOCKDOWN


@inlined
def random(seen: Seen, action: Action, dice: int) -> None:
    action.lockdown = draw(dice, 0, 0, MAX_LOCKDOWN)
    action.testing = draw(dice, 1, 0, MAX_TESTING)
    for slot in range(SLOTS):
        action.gates[slot] = draw(dice, 2 + slot, 0, MAX_GATE)


@inlined
def idle(seen: Seen, action: Action, dice: int) -> None:
    pass
