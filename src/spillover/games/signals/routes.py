"""The ways in which cars can be routed. Each is a shortest way, so no car makes a U-turn."""

import numpy as np

from spillover.games.signals.city import (
    APPROACH_LANES,
    EAST,
    ENTRY_LANE,
    GATE_JUNCTIONS,
    GATE_SIDES,
    GATES,
    JUNCTIONS,
    LANE_OUT,
    NORTH,
    SIDE,
    SOUTH,
    WEST,
    opposite_gate,
)
from spillover.kernels import table


def _north_first(south: int, east: int) -> int:
    """No car turns north, or turns again once it heads south, so the links that cars wait for make no loop."""
    if south < 0:
        return NORTH
    return EAST if east > 0 else WEST if east < 0 else SOUTH


def _clockwise(south: int, east: int) -> int:
    """Of the two ways with one corner, the one that turns right. Four such corners close a loop."""
    if south < 0 <= east:
        return NORTH
    return EAST if east > 0 else SOUTH if south > 0 else WEST


_HEADINGS = {"northFirst": _north_first, "clockwise": _clockwise}
ROUTINGS = tuple(_HEADINGS)
ORIGINAL_ROUTING = ROUTINGS[0]


def _heading(routing: str, junction: int, gate: int) -> int:
    (row, column), (goal_row, goal_column) = divmod(junction, SIDE), divmod(GATE_JUNCTIONS[gate], SIDE)
    if junction == GATE_JUNCTIONS[gate]:
        return GATE_SIDES[gate]
    return _HEADINGS[routing](goal_row - row, goal_column - column)


ROUTES = {
    routing: table([[_heading(routing, junction, gate) for gate in range(GATES)] for junction in range(JUNCTIONS)])
    for routing in ROUTINGS
}
"""The heading on which a car leaves a junction, by junction and destination gate."""

ORIGINAL_ROUTES = ROUTES[ORIGINAL_ROUTING]


def turning_shares(routing: str, straight_across: float) -> list[list[float]]:
    """By lane and heading, the share of the lane's cars that leave that way, if this share is sent straight across."""
    cars = np.zeros((APPROACH_LANES, 4))
    for source, drawn in np.ndindex(GATES, GATES):
        across = opposite_gate(source)
        lane, destination = ENTRY_LANE[source], across if drawn == source else drawn
        while lane < APPROACH_LANES:
            heading = ROUTES[routing][lane // 4, destination]
            cars[lane, heading] += (1 - straight_across) / GATES + straight_across * (drawn == across)
            lane = LANE_OUT[lane // 4, heading]
    return list((cars / cars.sum(axis=1, keepdims=True)).tolist())
