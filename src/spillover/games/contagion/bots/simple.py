"""The bots that follow a rule of thumb."""

from spillover.games.contagion.constants import MAX_GATE, MAX_LOCKDOWN, MAX_TESTING, NEIGHBOUR, SLOTS
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import Ints, draw, inlined, table, u64

# The rates at which the sentinel turns a dial up one step: before the new strain is announced, and after.
LOCKDOWN_STEPS = table([[1_000, 4_000, 12_500, 30_000], [800, 3_200, 10_000, 24_000]])
TESTING_STEPS = table([[1_000, 12_500], [800, 10_000]])
GATE_STEPS = table([[160, 800], [128, 640]])

LAGGARD_ALARM_RATE = 40_000
LAGGARD_LOCKDOWN = 3
LAGGARD_WEEKS = 3


@inlined
def sentinel(seen: Seen, action: Action, dice: int) -> None:
    place, strain = u64(seen.place), u64(seen.strain_announced != 0)
    own_rate = seen.reports[place].rate
    action.lockdown = steps_reached(own_rate, LOCKDOWN_STEPS, strain, MAX_LOCKDOWN)
    action.testing = 1 + steps_reached(own_rate, TESTING_STEPS, strain, MAX_TESTING - 1)
    for slot in range(SLOTS):
        far_rate = seen.reports[u64(NEIGHBOUR[place, slot])].rate
        action.gates[slot] = steps_reached(far_rate, GATE_STEPS, strain, MAX_GATE)


@inlined
def steps_reached(rate: int, steps: Ints, strain: int, most: int) -> int:
    reached = 0
    for step in range(most):
        reached += rate >= steps[strain, step]
    return reached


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
