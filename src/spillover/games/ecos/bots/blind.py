"""The best schedules that a search has found for a seat among stewards that never looks at the meadow."""

from spillover.games.ecos.constants import DIALS
from spillover.games.ecos.records import Action, Seen
from spillover.kernels import Ints, inlined, table

FIRST, SECOND, MIDDLE, NEXT_TO_LAST, LAST = range(5)

# By species and stage.
SCHEDULES = table(
    [
        [[168, 164, 21, 1], [134, 240, 20, 2], [200, 207, 80, 3], [199, 209, 80, 2], [194, 240, 72, 3]],
        [[213, 14, 49, 0], [184, 14, 0, 0], [240, 14, 0, 0], [230, 14, 0, 0], [206, 14, 0, 0]],
        [[400, 355, 279, 0], [400, 343, 279, 0], [400, 230, 284, 0], [400, 171, 294, 0], [400, 206, 330, 33]],
    ]
)


@inlined
def blind(seen: Seen, action: Action, dice: int) -> None:
    follow_schedule(seen, action, SCHEDULES)


@inlined
def follow_schedule(seen: Seen, action: Action, schedules: Ints) -> None:
    for dial in range(DIALS):
        action.doctrine[dial] = schedules[seen.role, stage_of(seen), dial]


@inlined
def stage_of(seen: Seen) -> int:
    """An episode too short for every stage keeps the last ones."""
    still_to_come = max(0, seen.generations - seen.generation)
    if still_to_come <= LAST - NEXT_TO_LAST:
        return LAST - still_to_come
    return min(max(FIRST, seen.generation - 1), MIDDLE)
