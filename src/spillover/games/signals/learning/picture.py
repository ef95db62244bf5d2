"""The city from above."""

from spillover.games.signals import constants as c
from spillover.games.signals.city import ALL_LINKS, APPROACH_LANES, GATE_NAMES, JUNCTIONS, OWNERS, SIDE, Link
from spillover.games.signals.records import State
from spillover.util.raster import Pixels, Raster

BLOCK, GATE_ROAD, HALF_JUNCTION, LANE_OFFSET = 80, 56, 10, 5
SIZE = (SIDE - 1) * BLOCK + 2 * GATE_ROAD
HEADINGS = (-1j, 1, 1j, -1)  # points are x + iy, with y down

BACKGROUND, ROAD = (24, 28, 36), (62, 68, 82)
MOVING, QUEUED, GRIDLOCKED = (236, 240, 246), (250, 170, 60), (240, 70, 200)
GREEN, LEFT_ARROW, RED = (70, 220, 110), (90, 200, 255), (232, 64, 52)
SEAT_COLOURS = ((128, 62, 62), (60, 86, 140), (58, 116, 78), (134, 120, 52))


def picture(state: State) -> Pixels:
    raster = Raster(SIZE, SIZE, BACKGROUND)
    for link in ALL_LINKS:
        _draw_link(raster, state, link)
    for junction in range(JUNCTIONS):
        corner = _centre(junction) - HALF_JUNCTION * (1 + 1j)
        raster.box(corner.real, corner.imag, 2 * HALF_JUNCTION, 2 * HALF_JUNCTION, SEAT_COLOURS[OWNERS[junction]])
    signals = state.signals
    for junction in range(JUNCTIONS):
        for side, outwards in enumerate(HEADINGS):
            served = not signals.clear_left[junction] and side % 2 == (signals.phase[junction] >= c.EWG)
            colour = (LEFT_ARROW if signals.phase[junction] in (c.NSL, c.EWL) else GREEN) if served else RED
            lamp = _centre(junction) + outwards * (HALF_JUNCTION - 3 - LANE_OFFSET * 1j)
            raster.disc(lamp.real, lamp.imag, 2.5, colour)
    return raster.pixels


def _centre(junction: int) -> complex:
    row, column = divmod(junction, SIDE)
    return complex(GATE_ROAD + BLOCK * column, GATE_ROAD + BLOCK * row)


def _draw_link(raster: Raster, state: State, link: Link) -> None:
    lanes, lane, forwards = state.lanes, link.lane, HEADINGS[link.heading]
    at_gate = link.source in GATE_NAMES or link.target in GATE_NAMES
    length = GATE_ROAD - HALF_JUNCTION if at_gate else BLOCK - 2 * HALF_JUNCTION
    end = _centre(link.junction) + forwards * (-HALF_JUNCTION if lane < APPROACH_LANES else GATE_ROAD)
    end += forwards * LANE_OFFSET * 1j
    start = end - forwards * length
    raster.line((start.real, start.imag), (end.real, end.imag), 2 * LANE_OFFSET - 1, ROAD)
    waiting = GRIDLOCKED if lane < APPROACH_LANES and state.ring >> lane & 1 else QUEUED
    for cell in range(lanes.length[lane]):
        if lanes.taken[lane] >> cell & 1:
            car = end - forwards * length * (cell + 0.5) / lanes.length[lane]
            raster.disc(car.real, car.imag, 3.2, waiting if cell < lanes.queue[lane] else MOVING)
