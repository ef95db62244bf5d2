"""The best timetables that a search has found for four controllers who never look at the traffic.

They leave nearly all to `auto`, and force a few phases at the city's edge.
"""

import numpy as np
from numpy.typing import NDArray

from spillover.games.signals import constants as c
from spillover.games.signals.city import JUNCTION_NAMES, JUNCTIONS
from spillover.games.signals.routes import ROUTINGS
from spillover.kernels import table

# By routing, then by turn of a cycle: junction, phase and delay. A signal that is not named is on `auto`.
CYCLES = {
    "northFirst": ("A4 NSL 0", "A1 NSG 0, B4 NSL 2, C4 NSL 4, D1 EWG 4, D4 NSL 4", "", "D1 EWG 2, D4 EWG 0"),
    "clockwise": ("D4 NSG 0", "A1 NSG 0", "A2 NSG 0, D4 NSG 0", "A1 NSG 0, D3 NSG 0"),
}
TURNS = 4


def timetable(cycle: tuple[str, ...]) -> NDArray[np.int64]:
    """By turn and junction: verb, phase and delay."""
    orders = np.full((TURNS, JUNCTIONS, 3), (c.AUTO, 0, 0))
    for turn, line in enumerate(cycle):
        for at, phase, delay in map(str.split, filter(None, line.split(","))):
            orders[turn, JUNCTION_NAMES.index(at)] = c.WAVE, c.PHASE_NAMES.index(phase), int(delay)
    return orders


TIMETABLES = table([timetable(CYCLES[routing]) for routing in ROUTINGS])
