"""What one step of a tick leaves for the next. It lives on the stack, so it takes no room in a state."""

import numpy as np

from spillover.games.ecos.records import ROOM
from spillover.kernels import Record, integer, integers, nested, on_stack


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
    magnified = integers(np.int32, ROOM)  # the narrow search's own
    nearest_favourite = integers(np.int16, ROOM)  # by seeker, if there are any
    nearest = integers(np.int16, ROOM)
    favourites = integer(np.int32)


class Notes(Record):
    """By grazer, and later by predator."""

    way = integers(np.int32, ROOM)  # a vector, packed as a place is
    speed = integers(np.int32, ROOM)
    herd_way = integers(np.int32, ROOM)
    angle = integers(np.int32, ROOM)
    bite = integers(np.int32, ROOM)
    predators_near = integers(np.int32, ROOM)
    snapshot = integers(np.int32, ROOM)  # the predators' places before any has moved
    company = nested(Company)
    tufts = nested(Ranking)


blank_notes = on_stack(Notes)
