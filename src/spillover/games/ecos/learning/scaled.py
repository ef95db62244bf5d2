"""Ecos' own encoding. A dial is a share of its range in the seat's role, so one action space serves all three."""

import numpy as np

from spillover.games.ecos import constants as c
from spillover.games.ecos.config import Config
from spillover.games.ecos.constants import DIALS, SPECIES
from spillover.games.ecos.records import Action, Seen
from spillover.kernels import Ints, Record, inlined, nested_array, real, reals
from spillover.learning import Encoding, magnitude, share

CELLS = c.DENSITY_ROWS * c.DENSITY_COLUMNS
NOTCHES = 20  # from a dial's least value to its greatest
MOST_GENERATIONS = 12
BODIES, TURNOVER, CROWD = 9, 12, 6  # doublings: of a species, of its births or deaths, and of the bodies in one place


class SpeciesFeatures(Record):
    population = real(np.float32)
    share_of_cap = real(np.float32)
    biomass = real(np.float32)
    score = real(np.float32)
    last_score = real(np.float32)
    last_births = real(np.float32)
    last_starved = real(np.float32)


class Observation(Record):
    role = reals(np.float32, SPECIES)
    progress = real(np.float32)
    generations_left = real(np.float32)
    doctrine = reals(np.float32, DIALS)
    mean_energy = real(np.float32)
    mean_crowd = real(np.float32)
    last_eaten = real(np.float32)
    species = nested_array(SpeciesFeatures, SPECIES)
    density = reals(np.float32, SPECIES, CELLS)


def encoding(config: Config) -> Encoding:
    return Encoding(blank=Observation(), observe=observe, choices=(NOTCHES + 1,) * DIALS, decide=decide)


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    role = seen.role
    observation.role[role] = 1
    observation.progress = share(seen.turn, seen.generations)
    observation.generations_left = share(seen.generations - seen.turn, MOST_GENERATIONS)
    for dial in range(DIALS):
        observation.doctrine[dial] = share(seen.doctrine[dial] - c.LOWEST[role, dial], span(role, dial))
    observation.mean_energy = share(seen.mean_energy, c.MOST_ENERGY[role])
    observation.mean_crowd = magnitude(seen.mean_crowd, CROWD)
    observation.last_eaten = magnitude(seen.last_eaten, TURNOVER)
    for species in range(SPECIES):
        observe_species(seen, species, observation.species[species])
        for cell in range(CELLS):
            observation.density[species, cell] = magnitude(seen.density[species, cell], CROWD)


@inlined
def observe_species(seen: Seen, species: int, features: SpeciesFeatures) -> None:
    features.population = magnitude(seen.population[species], BODIES)
    features.share_of_cap = share(seen.population[species], seen.cap[species])
    features.biomass = share(seen.biomass[species], seen.cap[species] * c.MOST_ENERGY[species])
    features.score = share(seen.scores[species], c.GENERATION_SCORE_CAP * seen.generations)
    features.last_score = share(seen.last_scores[species], c.GENERATION_SCORE_CAP)
    features.last_births = magnitude(seen.last_births[species], TURNOVER)
    features.last_starved = magnitude(seen.last_starved[species], TURNOVER)


@inlined
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    for dial in range(DIALS):
        above_lowest = (chosen[dial] * span(seen.role, dial) + NOTCHES // 2) // NOTCHES
        action.doctrine[dial] = c.LOWEST[seen.role, dial] + above_lowest


@inlined
def span(role: int, dial: int) -> int:
    return c.HIGHEST[role, dial] - c.LOWEST[role, dial]
