"""Ecos in the browser."""

from pathlib import Path

import numpy as np

from spillover.board import Board
from spillover.games.ecos.config import SHORTEST_SIDE
from spillover.games.ecos.constants import DIALS, LARGEST_CAP, LONGEST_SIDE, SPECIES
from spillover.games.ecos.records import Params, State, Tally
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.kernels import Record, copy_into, integer, integers, kernel, nested, nested_array


class Species(Record):
    population = integer(np.int32)
    biomass = integer(np.int32)
    alarmed = integer(np.int32)
    doctrine = integers(np.int32, DIALS)
    x = integers(np.int16, LARGEST_CAP)  # this and the rest: by body
    y = integers(np.int16, LARGEST_CAP)
    energy = integers(np.int16, LARGEST_CAP)
    age = integers(np.int16, LARGEST_CAP)
    heading = integers(np.uint8, LARGEST_CAP)


class Snapshot(Record):
    params = nested(Params)
    role = integers(np.int32, SPECIES)
    episode = nested(Tally)
    species = nested_array(Species, SPECIES)


@kernel
def take_snapshot(state: State, snapshot: Snapshot) -> None:
    copy_into(snapshot.params, state.params)
    copy_into(snapshot.episode, state.episode)
    for seat in range(SPECIES):
        snapshot.role[seat] = state.role[seat]
    for species in range(SPECIES):
        bodies, plain = state.bodies[species], snapshot.species[species]
        plain.population, plain.biomass, plain.alarmed = bodies.count, state.biomass[species], state.alarmed[species]
        for dial in range(DIALS):
            plain.doctrine[dial] = state.doctrine[species, dial]
        for body in range(bodies.count):
            plain.x[body], plain.y[body] = x_of(bodies.place[body]), y_of(bodies.place[body])
            plain.energy[body], plain.age[body] = bodies.energy[body], bodies.age[body]
            plain.heading[body] = bodies.heading[body]


_SIDE, _BODIES = (SHORTEST_SIDE, LONGEST_SIDE), (1, LARGEST_CAP)

BOARD = Board(
    scripts=Path(__file__).parent,
    snapshot=Snapshot,
    take_snapshot=take_snapshot,
    param_limits={"width": _SIDE, "height": _SIDE, "opening": _BODIES, "cap": _BODIES},
)
