"""What a seat can know, taken from the state or from a view."""

from spillover.engine import within
from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import DENSITY_COLUMNS, DENSITY_ROWS, DIALS, GRASS, ROLES, SPECIES
from spillover.games.ecos.records import CROWDING, DENSITY, Bodies, Seen, State
from spillover.games.ecos.rules.geometry import quotient, x_of, y_of
from spillover.games.ecos.rules.search import count_within
from spillover.kernels import inlined, kernel, u64
from spillover.match import Json


@kernel
def observe_table(state: State, seen: Seen, parts: int) -> None:
    params, last = state.params, state.last_generation
    seen.turn, seen.tick, seen.generation = state.turn, state.tick, state.turn + (not state.done)
    seen.generations, seen.ticks_per_generation = params.generations, params.ticks_per_generation
    seen.width, seen.height = params.width, params.height
    seen.last_eaten = last.eaten
    for species in range(SPECIES):
        seen.population[species], seen.cap[species] = state.bodies[species].count, params.cap[species]
        seen.biomass[species], seen.scores[species] = state.biomass[species], state.episode.score[species]
        seen.last_births[species], seen.last_starved[species] = last.births[species], last.starved[species]
        seen.last_scores[species] = last.score[species]
        if parts & DENSITY:
            map_density(state, species, seen)


@inlined
def map_density(state: State, species: int, seen: Seen) -> None:
    bodies = state.bodies[species]
    for cell in range(DENSITY_ROWS * DENSITY_COLUMNS):
        seen.density[species, cell] = 0
    for index in range(u64(bodies.count)):
        column = min(DENSITY_COLUMNS - 1, quotient(x_of(bodies.place[index]) * DENSITY_COLUMNS, state.params.width))
        row = min(DENSITY_ROWS - 1, quotient(y_of(bodies.place[index]) * DENSITY_ROWS, state.params.height))
        seen.density[species, row * DENSITY_COLUMNS + column] += 1


@kernel
def observe_seat(state: State, seat: int, seen: Seen, parts: int) -> None:
    species = state.role[seat]
    bodies = state.bodies[species]
    seen.place, seen.role = seat, species
    for dial in range(DIALS):
        seen.doctrine[dial] = state.doctrine[species, dial]
    seen.grass_gain = state.params.grass_gain if species == GRASS else 0
    seen.mean_energy = state.biomass[species] // max(1, bodies.count)
    if parts & CROWDING:
        seen.mean_crowd = mean_crowd(bodies)


@inlined
def mean_crowd(bodies: Bodies) -> int:
    neighbours = 0
    for index in range(u64(bodies.count)):
        neighbours += count_within(bodies, bodies.place[index], c.CROWD_RADIUS**2) - 1
    return neighbours // max(1, bodies.count)


def read_view(view: Json) -> Seen:
    own, history, role = view["you"], view["history"], ROLES.index(view["role"])
    rows = [view["species"][species] for species in range(SPECIES)]
    seen = Seen(
        turn=len(history),
        place=within(view["slot"], 0, SPECIES - 1),
        generation=view["generation"],
        generations=view["generations"],
        ticks_per_generation=view["ticksPerGeneration"],
        tick=view["tick"],
        width=view["field"]["w"],
        height=view["field"]["h"],
        population=[row["population"] for row in rows],
        biomass=[row["biomass"] for row in rows],
        cap=[row["cap"] for row in rows],
        density=[view["density"][name] for name in ROLES],
        role=role,
        doctrine=[own["doctrine"][dial] for dial in c.DIAL_RANGES[role]],
        grass_gain=view["rules"]["gain"] if role == GRASS else 0,
        mean_energy=own["meanEnergy"],
        mean_crowd=own["meanCrowd"],
    )
    for row in history:
        seen.last_scores, seen.last_eaten = row["score"], row["eaten"]
        seen.last_births, seen.last_starved = row["births"], row["starved"]
        for species in range(SPECIES):
            seen.scores[species] += seen.last_scores[species]
    return seen
