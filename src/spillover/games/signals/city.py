"""The map: junctions, gates and links.

        nA1  nA2  nA3  nA4
    wA1  A1 - A2 - A3 - A4  eA4      Alpha | Beta
    wB1  B1 - B2 - B3 - B4  eB4      ------+------
    wC1  C1 - C2 - C3 - C4  eC4      Gamma | Delta
    wD1  D1 - D2 - D3 - D4  eD4
        sD1  sD2  sD3  sD4

Views, events and the hash number the 80 links as the rules do. The engine calls them *lanes* and numbers them by
where they end: `4 * junction + approach` for the 64 that end at a stop line, then `64 + gate` for the exits.
"""

from typing import NamedTuple

import numpy as np

from spillover.games.signals.constants import LEFT, RIGHT, SEATS, THROUGH
from spillover.kernels import i64, inlined, table

SIDE = 4
ROWS = "ABCD"
JUNCTIONS = GATES = SIDE * SIDE
APPROACH_LANES = 4 * JUNCTIONS
LANES = LINKS = APPROACH_LANES + GATES
INNER_LINKS = 48
GATE_QUEUE = LANES  # stands for the lane of a car that has not entered yet
CORRIDORS = 4 * SIDE  # each street, in each direction

COMPASS = "NESW"
NORTH, EAST, SOUTH, WEST = range(4)
HEADING_NAMES = ("northbound", "eastbound", "southbound", "westbound")

JUNCTION_NAMES = tuple(f"{row}{column + 1}" for row in ROWS for column in range(SIDE))
OWNERS = tuple(row // 2 * 2 + column // 2 for row in range(SIDE) for column in range(SIDE))
OWNED = tuple(tuple(junction for junction in range(JUNCTIONS) if OWNERS[junction] == seat) for seat in range(SEATS))

GATE_JUNCTIONS = (0, 1, 2, 3, 12, 13, 14, 15, 0, 4, 8, 12, 3, 7, 11, 15)
GATE_SIDES = tuple(side for side in (NORTH, SOUTH, WEST, EAST) for _ in range(SIDE))
GATE_NAMES = tuple(
    COMPASS[side].lower() + JUNCTION_NAMES[junction] for side, junction in zip(GATE_SIDES, GATE_JUNCTIONS, strict=True)
)


class Link(NamedTuple):
    source: str
    target: str
    heading: int
    lane: int
    junction: int
    """The one that it leads into; for an exit, the one that it leaves."""


def _opposite(point: int) -> int:
    return (point + 2) % 4


def _both_ways(source: int, target: int, heading: int) -> list[Link]:
    return [
        Link(JUNCTION_NAMES[start], JUNCTION_NAMES[end], towards, 4 * end + _opposite(towards), end)
        for start, end, towards in ((source, target, heading), (target, source, _opposite(heading)))
    ]


def _links() -> tuple[Link, ...]:
    links = []
    for row, column in np.ndindex(SIDE, SIDE - 1):
        links += _both_ways(SIDE * row + column, SIDE * row + column + 1, EAST)
    for column, row in np.ndindex(SIDE, SIDE - 1):
        links += _both_ways(SIDE * row + column, SIDE * (row + 1) + column, SOUTH)
    for gate, (name, side, junction) in enumerate(zip(GATE_NAMES, GATE_SIDES, GATE_JUNCTIONS, strict=True)):
        links.append(Link(name, JUNCTION_NAMES[junction], _opposite(side), 4 * junction + side, junction))
        links.append(Link(JUNCTION_NAMES[junction], name, side, APPROACH_LANES + gate, junction))
    return tuple(links)


ALL_LINKS = _links()
LINK_NAMES = tuple(f"{link.source}>{link.target}" for link in ALL_LINKS)
LINKS_OUT = tuple(
    tuple(sorted((link for link in ALL_LINKS if link.source == name), key=lambda link: link.heading))
    for name in JUNCTION_NAMES
)
"""By junction, then by heading."""

CORRIDOR_NAMES = (
    *(f"{row} {HEADING_NAMES[heading]}" for row in ROWS for heading in (EAST, WEST)),
    *(f"{column + 1} {HEADING_NAMES[heading]}" for column in range(SIDE) for heading in (SOUTH, NORTH)),
)


def _corridor(junction: int, heading: int) -> int:
    street = JUNCTION_NAMES[junction][0 if heading in (EAST, WEST) else 1]
    return CORRIDOR_NAMES.index(f"{street} {HEADING_NAMES[heading]}")


def _movement(approach: int, heading: int) -> int:
    return {0: THROUGH, 1: RIGHT}.get((heading - _opposite(approach)) % 4, LEFT)


# The same map, for kernels.
OWNER = table(OWNERS, np.uint8)
OWN_JUNCTION = table(OWNED, np.uint8)
GATE_JUNCTION = table(GATE_JUNCTIONS, np.uint8)
ENTRY_LANE = table([link.lane for link in ALL_LINKS[INNER_LINKS::2]], np.uint8)  # by gate
LANE_GATE = table(
    [np.equal(ENTRY_LANE.tolist(), lane).argmax() for lane in range(APPROACH_LANES)], np.uint8
)  # of entries
LINK_LANE = table([link.lane for link in ALL_LINKS], np.uint8)
LINK_JUNCTION = table([link.junction for link in ALL_LINKS], np.uint8)
LANE_LINK = table([*np.argsort([link.lane for link in ALL_LINKS]), -1], np.int8)  # a gate queue is no link
LANE_OUT = table([[link.lane for link in links] for links in LINKS_OUT], np.uint8)  # by junction and heading
CORRIDOR = table([[_corridor(junction, heading) for heading in range(4)] for junction in range(JUNCTIONS)], np.uint8)
MOVEMENT = table([[_movement(approach, heading) for heading in range(4)] for approach in range(4)], np.uint8)


@inlined
def lane_into(junction: int, approach: int) -> int:
    return 4 * junction + approach


@inlined
def junction_of(lane: int) -> int:
    return i64(lane) >> 2


@inlined
def approach_of(lane: int) -> int:
    return i64(lane) & 3


@inlined
def opposite_gate(gate: int) -> int:
    return gate ^ SIDE
