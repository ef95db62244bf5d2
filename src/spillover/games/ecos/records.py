"""Ecos' records."""

import numpy as np

from spillover.engine import BaseAction, BaseSeen, BaseState
from spillover.games.ecos.constants import DENSITY_COLUMNS, DENSITY_ROWS, DIAL_RANGES, DIALS, LARGEST_CAP, SPECIES
from spillover.kernels import Record, integer, integers, lanes, nested, nested_array, reals

WIDTH = 16  # the bodies that a search takes at a time
load, full = lanes.of_width(WIDTH)

ROOM = LARGEST_CAP + WIDTH  # lanes may be loaded from any body onwards
NOBODY = -1
EATEN = -1000  # a grazer's energy, from the kill until the tick's deaths

# The kinds of event row, and what follows the kind. `index` is the body's place in its list as the tick began.
PREDATION = 0  # index, x, y, energy, the predator's x and y
STARVE = 1  # species, index, x, y, age
BIRTH = 2  # species, x, y, energy, the parent's x and y
ALARM = 3  # species, population, cap
COLLAPSE = 4  # species
GENERATION = 5  # its number, from 1


class Params(Record):
    role_offset = integer()  # -1 to take it from the seed
    generations = integer()
    ticks_per_generation = integer()
    width = integer()
    height = integer()
    grass_gain = integer()
    opening = integers(np.int64, SPECIES)
    cap = integers(np.int64, SPECIES)


class Bodies(Record):
    """One species, in list order."""

    count = integer(np.int32)
    place = integers(np.int32, ROOM)  # x in the low half and y in the high; NOWHERE from `count` on
    energy = integers(np.int16, ROOM)
    age = integers(np.int16, ROOM)
    heading = integers(np.uint8, ROOM)
    cooldown = integers(np.uint8, ROOM)


class Tally(Record):
    """What happened over a stretch of ticks, by species."""

    births = integers(np.int32, SPECIES)
    starved = integers(np.int32, SPECIES)
    eaten = integer(np.int32)
    biomass_total = integers(np.int32, SPECIES)  # summed over the ticks
    score = reals(np.float64, SPECIES)


class State(BaseState):
    """A turn is a generation."""

    params = nested(Params)
    stream = integer(np.uint64)
    role = integers(np.int32, SPECIES)  # each seat's species
    doctrine = integers(np.int32, SPECIES, DIALS)
    biomass = integers(np.int32, SPECIES)
    alarmed = integers(np.int32, SPECIES)
    this_generation = nested(Tally)
    last_generation = nested(Tally)
    episode = nested(Tally)  # the closed generations
    bodies = nested_array(Bodies, SPECIES)
    shade = integers(np.int16, ROOM)  # by tuft: how many others shade it


DENSITY, CROWDING = 1, 2


class Seen(BaseSeen):
    """`place` is the seat. Arrays are by species."""

    generation = integer(np.int32)
    generations = integer(np.int32)
    ticks_per_generation = integer(np.int32)
    tick = integer(np.int32)
    width = integer(np.int32)
    height = integer(np.int32)
    population = integers(np.int32, SPECIES)
    biomass = integers(np.int32, SPECIES)
    cap = integers(np.int32, SPECIES)
    scores = reals(np.float64, SPECIES)  # so far
    last_scores = reals(np.float64, SPECIES)  # this and the next three: of the last generation; zeros before the first
    last_births = integers(np.int32, SPECIES)
    last_starved = integers(np.int32, SPECIES)
    last_eaten = integer(np.int32)
    density = integers(np.int16, SPECIES, DENSITY_ROWS * DENSITY_COLUMNS)  # DENSITY

    role = integer(np.int32)
    doctrine = integers(np.int32, DIALS)
    grass_gain = integer(np.int32)  # only the grass is shown it; 0 for the others
    mean_energy = integer(np.int32)
    mean_crowd = integer(np.int32)  # CROWDING


class Action(BaseAction):
    doctrine = integers(np.int32, DIALS)  # the rules clamp each dial to its range in the seat's role


ACTION_LIMITS = {"doctrine": (0, max(high for ranges in DIAL_RANGES for _, high in ranges.values()))}


class Measures(Record):
    collapse = integer(np.int32)  # 1 if a species died out
    ticks = integer(np.int32)
    predation = integer(np.int32)
    role = integers(np.int32, SPECIES)  # this and the rest: by seat
    births = integers(np.int32, SPECIES)
    starved = integers(np.int32, SPECIES)
    population = integers(np.int32, SPECIES)
