"""What one step of a tick leaves for the next. It lives on the stack, so it takes no room in a state."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic

from spillover.games.ecos.records import ROOM
from spillover.kernels import Record, integer, integers, nested


class Company(Record):
    """By body, the others of its species that are around it."""

    crowd = integers(np.int32, ROOM)
    herd = integers(np.int32, ROOM)
    herd_xs = integers(np.int32, ROOM)  # summed over the herd
    herd_ys = integers(np.int32, ROOM)
    counted_y = integers(np.int32, ROOM)  # the survey's own


class Ranking(Record):
    """A search among targets of which some are preferred."""

    order = integers(np.int32, ROOM)  # every target's index, the favourites first
    factor = integers(np.int32, ROOM)  # this and the next: the narrow search's own, in that order
    base = integers(np.int32, ROOM)
    nearest_favourite = integers(np.int16, ROOM)  # by seeker, if there are any
    nearest = integers(np.int16, ROOM)
    favourites = integer(np.int32)


class Notes(Record):
    """By grazer, and later by predator."""

    way = integers(np.int32, ROOM)  # a vector, packed as a place is
    speed = integers(np.int32, ROOM)
    slope = integers(np.int32, ROOM)
    predators_near = integers(np.int32, ROOM)
    snapshot = integers(np.int32, ROOM)  # the predators' places before any has moved
    company = nested(Company)
    tufts = nested(Ranking)


_NOTES = numba.from_dtype(Notes.dtype)
_CACHE_LINE = 64


def _blank_notes(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Numba's `alloca_once` would zero the record in one store, which takes LLVM minutes to compile.
        with builder.goto_entry_block():
            room = builder.alloca(context.get_data_type(_NOTES))
        room.align = _CACHE_LINE
        return room

    return _NOTES(), generate


blank_notes = cast(Callable[[], Notes], intrinsic(_blank_notes))
"""Notes that last until the calling kernel returns. A field holds nothing until it is written."""
