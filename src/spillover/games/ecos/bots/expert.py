"""The expert: it keeps its bodies fat, and breeds only as fast as the meadow calls for."""

import math
from typing import NamedTuple

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import DENSITY_COLUMNS, DENSITY_ROWS, GRASS, GRAZERS, PREDATORS
from spillover.games.ecos.records import Action, Seen
from spillover.games.ecos.rules import in_range
from spillover.kernels import inlined, kernel

STRETCH = 60  # ticks: how long the opening and the last feast go on, whatever a generation's length
WEEDING_PAYBACK_TICKS = 4 * STRETCH
MOST_GAIN_TO_WEED = 7  # in more light, shade hardly matters
GROUND_PER_TUFT = 2_500  # any closer, and tufts shade one another to a standstill
USUAL_HERD, USUAL_REACH, USUAL_ENERGY = 3.7, 1.8, 290  # for each predator
USUAL_TICKS_LEFT = 5 * STRETCH
LEAST_RATIO = 0.1


class Sowing(NamedTuple):
    """A `_fall` is how far a dial drops between a full meadow and a bare one. Dials are clamped afterwards."""

    weeding_threshold: float
    weeding_range: float
    threshold: float
    threshold_fall: float
    seed_cost: float
    seed_cost_fall: float
    seed_range: float
    crowd_limit_fall: float


class Grazing(NamedTuple):
    opening_flee_range: float
    threshold: float

    threshold_fall: float
    """How far the threshold would drop with a predator for every grazer."""


class Hunting(NamedTuple):
    """A `_weight` is what `rest_energy` gains from the logarithm of that quantity, taken against its usual value."""

    rest_energy: float
    herd_weight: float
    reach_weight: float
    fat_weight: float
    time_weight: float
    opening_appetite: float
    last_appetite: float
    hunt_range: float

    feast_energy: float
    """Near the end, a `rest_energy` above this sends so many out at once that they should fan out."""

    feast_spread: float


class Tuning(NamedTuple):
    grass: Sowing
    grazers: Grazing
    predators: Hunting


TUNING = Tuning(
    Sowing(
        weeding_threshold=183.0,
        weeding_range=246.0,
        threshold=220.0,
        threshold_fall=156.0,
        seed_cost=84.0,
        seed_cost_fall=173.0,
        seed_range=204.0,
        crowd_limit_fall=2.0,
    ),
    Grazing(opening_flee_range=45.0, threshold=276.0, threshold_fall=223.0),
    Hunting(
        rest_energy=278.0,
        herd_weight=60.0,
        reach_weight=39.0,
        fat_weight=54.0,
        time_weight=-53.0,
        opening_appetite=69.0,
        last_appetite=15.0,
        hunt_range=322.0,
        feast_energy=280.0,
        feast_spread=33.0,
    ),
)


@inlined
def expert(seen: Seen, action: Action, dice: int) -> None:
    husband(seen, action, TUNING)


@kernel
def husband(seen: Seen, action: Action, tuning: Tuning) -> None:
    if seen.role == GRASS:
        sow(seen, action, tuning.grass)
    elif seen.role == GRAZERS:
        graze(seen, action, tuning.grazers)
    else:
        hunt(seen, action, tuning.predators)


@inlined
def sow(seen: Seen, action: Action, tuning: Sowing) -> None:
    room = max(1, min(seen.cap[GRASS], seen.width * seen.height // GROUND_PER_TUFT))
    bare = max(0.0, 1 - seen.population[GRASS] / room) if ticks_left(seen) > STRETCH else 0.0
    weeding_pays = bare < 0.5 and seen.grass_gain <= MOST_GAIN_TO_WEED and ticks_left(seen) >= WEEDING_PAYBACK_TICKS
    if is_opening(seen) and weeding_pays:
        # Hardly a seed takes, so the tufts that chance placed die back, and leave room for well-spaced ones.
        set_doctrine(seen, action, tuning.weeding_threshold, tuning.weeding_range, c.LOWEST[GRASS, c.SEED_COST], 1)
    else:
        threshold = tuning.threshold - tuning.threshold_fall * bare
        seed_cost = tuning.seed_cost - tuning.seed_cost_fall * bare
        crowd_limit = max(2.0, seen.grass_gain - 2 - tuning.crowd_limit_fall * bare)
        set_doctrine(seen, action, threshold, tuning.seed_range, seed_cost, crowd_limit)


@inlined
def graze(seen: Seen, action: Action, tuning: Grazing) -> None:
    danger = seen.population[PREDATORS] / max(1, seen.population[GRAZERS])
    threshold = tuning.threshold - tuning.threshold_fall * danger
    flee_range = tuning.opening_flee_range * is_opening(seen)
    set_doctrine(seen, action, threshold, c.HIGHEST[GRAZERS, c.BITE], flee_range, 0)


@inlined
def hunt(seen: Seen, action: Action, tuning: Hunting) -> None:
    """A kill that takes a predator past its threshold breeds it, so `rest_energy` sets the birth rate too."""
    pack, left = max(1, seen.population[PREDATORS]), ticks_left(seen)
    rest_energy = (
        tuning.rest_energy
        + tuning.herd_weight * log_ratio(herd_size(seen) / pack, USUAL_HERD)
        + tuning.reach_weight * log_ratio(prey_in_reach(seen) / pack, USUAL_REACH)
        + tuning.fat_weight * log_ratio(seen.mean_energy, USUAL_ENERGY)
        + tuning.time_weight * log_ratio(max(STRETCH, left), USUAL_TICKS_LEFT)
        + tuning.opening_appetite * is_opening(seen)
        + tuning.last_appetite * (left <= STRETCH)
    )
    feasting = left <= 2 * STRETCH and rest_energy > tuning.feast_energy
    threshold = c.HIGHEST[PREDATORS, c.THRESHOLD]
    set_doctrine(seen, action, threshold, tuning.hunt_range, rest_energy, tuning.feast_spread * feasting)


@inlined
def herd_size(seen: Seen) -> float:
    """Grazers that crowd one cell starve one another, so they count by their square root."""
    size = 0.0
    for cell in range(DENSITY_ROWS * DENSITY_COLUMNS):
        size += math.sqrt(seen.density[GRAZERS, cell])
    return size


@inlined
def prey_in_reach(seen: Seen) -> float:
    """Summed over the predators: the square root of each one's share of the grazers around it."""
    prey = 0.0
    for cell in range(DENSITY_ROWS * DENSITY_COLUMNS):
        if seen.density[PREDATORS, cell] > 0:
            share = count_around(seen, GRAZERS, cell) / max(1, count_around(seen, PREDATORS, cell))
            prey += seen.density[PREDATORS, cell] * math.sqrt(share)
    return prey


@kernel
def count_around(seen: Seen, species: int, cell: int) -> int:
    """The bodies in a cell and those that touch it."""
    row, column = divmod(cell, DENSITY_COLUMNS)
    bodies = 0
    for near_row in range(max(0, row - 1), min(DENSITY_ROWS, row + 2)):
        for near_column in range(max(0, column - 1), min(DENSITY_COLUMNS, column + 2)):
            bodies += seen.density[species, near_row * DENSITY_COLUMNS + near_column]
    return bodies


@inlined
def log_ratio(amount: float, usual: float) -> float:
    return math.log(max(LEAST_RATIO, amount / usual))


@inlined
def is_opening(seen: Seen) -> bool:
    """Whether most of the coming generation lies in the first stretch."""
    return seen.tick + seen.ticks_per_generation // 2 < STRETCH


@inlined
def ticks_left(seen: Seen) -> int:
    return seen.generations * seen.ticks_per_generation - seen.tick


@inlined
def set_doctrine(seen: Seen, action: Action, first: float, second: float, third: float, fourth: float) -> None:
    for dial, value in enumerate((float(first), float(second), float(third), float(fourth))):
        action.doctrine[dial] = in_range(seen.role, dial, round(value))
