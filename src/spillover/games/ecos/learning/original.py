"""The original's encoding: 204 unscaled numbers, and every value of every dial."""

import numpy as np

from spillover.games.ecos import constants as c
from spillover.games.ecos.config import Config
from spillover.games.ecos.constants import DIALS, SPECIES
from spillover.games.ecos.learning.scaled import CELLS
from spillover.games.ecos.records import Action, Seen
from spillover.kernels import Ints, Record, inlined, nested_array, real, reals
from spillover.learning import UNSCALED, Encoding


class SpeciesRow(Record):
    population = real(np.float32)
    biomass = real(np.float32)
    reference = real(np.float32)
    cap = real(np.float32)


class Observation(Record):
    role = reals(np.float32, SPECIES)
    generation = real(np.float32)
    generations = real(np.float32)
    population = real(np.float32)
    biomass = real(np.float32)
    reference = real(np.float32)
    score = real(np.float32)
    mean_energy = real(np.float32)
    mean_crowd = real(np.float32)
    cap = real(np.float32)
    species = nested_array(SpeciesRow, SPECIES)
    density = reals(np.float32, SPECIES, CELLS)


def encoding(config: Config) -> Encoding:
    widest = np.subtract(c.HIGHEST.tolist(), c.LOWEST.tolist()).max(axis=0) + 1
    return Encoding(
        blank=Observation(), observe=observe, bounds=UNSCALED, choices=tuple(widest.tolist()), decide=decide
    )


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    for species in range(SPECIES):
        row = observation.species[species]
        row.population, row.biomass = seen.population[species], seen.biomass[species]
        row.reference, row.cap = c.REFERENCE[species], seen.cap[species]
        for cell in range(CELLS):
            observation.density[species, cell] = seen.density[species, cell]
    own = observation.species[seen.role]
    observation.role[seen.role] = 1
    observation.generation, observation.generations = seen.generation, seen.generations
    observation.population, observation.biomass = own.population, own.biomass
    observation.reference, observation.cap, observation.score = own.reference, own.cap, seen.scores[seen.role]
    observation.mean_energy, observation.mean_crowd = seen.mean_energy, seen.mean_crowd


@inlined
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    """The original masks the choices beyond a role's range. Here they stand for its greatest value."""
    for dial in range(DIALS):
        action.doctrine[dial] = min(c.LOWEST[seen.role, dial] + chosen[dial], c.HIGHEST[seen.role, dial])
