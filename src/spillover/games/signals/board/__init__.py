"""Signals in the browser."""

from pathlib import Path

import numpy as np

from spillover.board import Board
from spillover.games.signals.city import NORTH, WEST
from spillover.games.signals.constants import SEATS
from spillover.games.signals.records import PublicRules, State
from spillover.games.signals.rules.snapshot import Snapshot, take_snapshot
from spillover.kernels import Record, copy_into, integer, integers, kernel, nested


class Picture(Record):
    city = nested(Snapshot)
    rules = nested(PublicRules)
    end_rule = integer(np.int32)
    throughput = integer(np.int32)
    demand = integer(np.int32)
    rejected = integer(np.int32)
    green_waves = integer(np.int32)
    served = integers(np.int32, SEATS)


@kernel
def take_picture(state: State, picture: Picture) -> None:
    take_snapshot(state, picture.city)
    copy_into(picture.rules, state.rules)
    picture.end_rule, picture.throughput, picture.demand = state.done, state.throughput, state.demand_generated
    picture.rejected, picture.green_waves = state.rejected, state.green_waves
    for seat in range(SEATS):
        picture.served[seat] = state.served[seat]


BOARD = Board(
    scripts=Path(__file__).parent, snapshot=Picture, take_snapshot=take_picture, param_limits={"routes": (NORTH, WEST)}
)
