"""The ring, with what is really happening in each region."""

import math

from spillover.games.contagion import constants as c
from spillover.games.contagion.records import State
from spillover.util.raster import Pixels, Raster, blend

SIZE, RING_RADIUS, REGION_RADIUS = 320, 112, 34
CENTRES = [
    (SIZE / 2 + RING_RADIUS * math.cos(angle), SIZE / 2 + RING_RADIUS * math.sin(angle))
    for angle in (math.tau * (position - 2) / c.REGIONS for position in range(c.REGIONS))
]
ROAD_WIDTHS = (8, 4, 1)  # by gate

BACKGROUND, ROAD, UNLIT = (24, 28, 36), (120, 128, 142), (44, 50, 62)
HEALTHY, ILL, LOCKDOWN, TESTING = (70, 150, 120), (232, 64, 52), (250, 204, 84), (130, 196, 255)


def picture(state: State) -> Pixels:
    raster, gates = Raster(SIZE, SIZE, BACKGROUND), state.reports.gates
    for position, slot in c.ROAD_ENDS:
        far = c.NEIGHBOURS[position][slot]
        gate = max(gates[slot, position], gates[int(c.FAR_SLOT[slot]), far])
        raster.line(CENTRES[position], CENTRES[far], ROAD_WIDTHS[gate], ROAD)
    for position, centre in enumerate(CENTRES):
        _draw_region(raster, state, position, *centre)
    raster.box(0, SIZE - 4, SIZE * state.tick / state.weeks, 4, ROAD)
    return raster.pixels


def _draw_region(raster: Raster, state: State, position: int, x: float, y: float) -> None:
    """The more are ill, the redder. The two rows of lamps are the lockdown and the testing."""
    lockdown, testing = state.reports.lockdown[position], state.reports.testing[position]
    infected = state.infected[position]
    illness = math.log1p(infected / c.INITIAL_INFECTED) / math.log(c.POPULATION / 4 / c.INITIAL_INFECTED)
    raster.disc(x, y, REGION_RADIUS, blend(HEALTHY, ILL, illness))
    dials = (lockdown, c.MAX_LOCKDOWN, LOCKDOWN, -7), (testing, c.MAX_TESTING, TESTING, 7)
    for level, most, colour, down in dials:
        for lamp in range(most):
            raster.disc(x + 12 * (lamp - (most - 1) / 2), y + down, 4.5, colour if lamp < level else UNLIT)
