"""The best schedules that a search has found for a governor among sentinels who never looks at a report."""

from spillover.games.contagion.constants import HIGH_LEAK, SLOTS
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import Ints, inlined, table

# By the episode's length. The words are lockdown, testing and the three gates: a digit a week, and then zeros.
CLEAR = {
    6: "0 01 0 0 0",
    12: "00000111 23333333332 1 1 0",
    20: "0001111222223232221 32233333333333333331 1 1 11",
    40: "000011122222233333333333333333333332221 222333333333333333333333333333333333333 1 1 0",
}
FOG = {
    6: "0 0 0 0 0",
    12: "0000111111 01333333333 11 11 0",
    20: "0000122222333333221 0233333333333333333 11 11 0",
    40: "000011222233333333343344334433333333321 012333333333333333333333333333333333333 11 11 1",
}
LEAKY = {
    6: "0 0 0 0 0",
    12: "00001122222 01333333333 0 0 0",
    20: "0000112233444444443 01333333333333333331 1 102 0",
    40: "000001122334444444444444444444444443332 0023333333333333333333333333333333333331 0 0 0",
}
LENGTHS = table([*CLEAR])


def dials_by_week(schedule: str, weeks: int) -> list[list[int]]:
    return [[int(word[week : week + 1] or 0) for word in schedule.split()] for week in range(weeks)]


SCHEDULES = table([[dials_by_week(kind[weeks], max(kind)) for weeks in CLEAR] for kind in (CLEAR, FOG, LEAKY)])


@inlined
def blind(seen: Seen, action: Action, dice: int) -> None:
    """An episode of another length gets the next longer schedule, squeezed to fit."""
    longer = 0
    while LENGTHS[longer] < seen.weeks and longer < len(LENGTHS) - 1:
        longer += 1
    last_week = LENGTHS[longer] - 1
    week = min(max(0, seen.turn * last_week // max(1, seen.weeks - 1)), last_week)
    kind = 2 if seen.leak >= HIGH_LEAK else 1 if seen.foggy else 0
    set_dials(action, SCHEDULES[kind, longer, week])  # type: ignore[arg-type]


@inlined
def set_dials(action: Action, dials: Ints) -> None:
    action.lockdown, action.testing = dials[0], dials[1]
    for slot in range(SLOTS):
        action.gates[slot] = dials[2 + slot]
