"""An episode of Ecos: its opening, its doctrines, its tick and its scores."""

from spillover.games.ecos import constants as c
from spillover.games.ecos.constants import DIALS, GRASS, GRAZERS, PREDATORS, SPECIES
from spillover.games.ecos.records import ALARM, COLLAPSE, GENERATION, ROOM, Action, Bodies, Measures, Params, State
from spillover.games.ecos.rules.bodies import add_body
from spillover.games.ecos.rules.chance import random_below, seed_stream
from spillover.games.ecos.rules.geometry import NOWHERE, clamped, place_at
from spillover.games.ecos.rules.grazers import (
    grazers_eat,
    grazers_look,
    grazers_move,
    grazers_pay,
    grazers_steer,
    grazers_turn,
)
from spillover.games.ecos.rules.life import births, deaths
from spillover.games.ecos.rules.predators import predators_act, predators_look
from spillover.games.ecos.rules.scratch import blank_notes
from spillover.kernels import EventLog, clear, copy_into, emit, i32, i64, inlined, kernel, u64


@kernel
def reset(state: State, params: Params, seed: int) -> None:
    clear(state)
    copy_into(state.params, params)
    seed_stream(state, seed)
    offset = params.role_offset if params.role_offset >= 0 else seed % SPECIES
    for seat in range(SPECIES):
        state.role[seat] = (seat + offset) % SPECIES
    for species in range(SPECIES):
        for dial in range(DIALS):
            state.doctrine[species, dial] = c.OPENING_DOCTRINE[species, dial]
        for index in range(ROOM):
            state.bodies[species].place[index] = NOWHERE
        for _ in range(params.opening[species]):
            x = c.OPENING_MARGIN + random_below(state, params.width - 2 * c.OPENING_MARGIN)
            y = c.OPENING_MARGIN + random_below(state, params.height - 2 * c.OPENING_MARGIN)
            add_body(state, species, place_at(x, y), c.OPENING_ENERGY[species])
        state.biomass[species] = params.opening[species] * c.OPENING_ENERGY[species]


@inlined
def install_doctrine(state: State, seat: int, action: Action) -> bool:
    """Tells whether a dial had to be clamped."""
    species, corrected = state.role[seat], False
    for dial in range(DIALS):
        state.doctrine[species, dial] = in_range(species, dial, action.doctrine[dial])
        corrected |= state.doctrine[species, dial] != action.doctrine[dial]
    return corrected


@inlined
def in_range(species: int, dial: int, value: int) -> int:
    return max(c.LOWEST[species, dial], min(value, c.HIGHEST[species, dial]))


@kernel
def tick(state: State, log: EventLog | None) -> bool:
    if state.done:  # the steps count on there being some of every species
        return True
    notes = blank_notes()
    grass_grows(state)
    grazers_look(state, notes)
    grazers_eat(state, notes)
    grazers_steer(state, notes)
    grazers_turn(state, notes)
    grazers_move(state, notes)
    grazers_pay(state, notes)
    predators_look(state, notes)
    predators_act(state, notes, log)
    keep_in_field(state, state.bodies[GRAZERS])
    keep_in_field(state, state.bodies[PREDATORS])
    for species in range(SPECIES):
        deaths(state, species, log)
    for species in range(SPECIES):
        births(state, species, log)
    return record_tick(state, log)


@inlined
def grass_grows(state: State) -> None:
    grass, gain = state.bodies[GRASS], state.params.grass_gain
    for tuft in range(u64(grass.count)):
        light = max(i32(0), i32(gain - state.shade[tuft]))
        grass.energy[tuft] = min(i32(c.MOST_ENERGY[GRASS]), i32(grass.energy[tuft] + light - c.GRASS_COST))


@inlined
def keep_in_field(state: State, bodies: Bodies) -> None:
    width, height = state.params.width, state.params.height
    for index in range(u64(bodies.count)):
        bodies.place[index] = clamped(bodies.place[index], width, height)


@inlined
def record_tick(state: State, log: EventLog | None) -> bool:
    """Tells whether the tick closed a generation."""
    state.tick += 1
    for species in range(SPECIES):
        watch_population(state, species, log)
        weigh(state, species)
    for species in range(SPECIES):
        if state.bodies[species].count == 0:
            emit(log, COLLAPSE, (species,))
            state.done = True
    if not state.done and state.tick % state.params.ticks_per_generation:
        return False
    close_generation(state)
    emit(log, GENERATION, (state.turn + 1,))
    state.done |= state.tick == state.params.generations * state.params.ticks_per_generation
    return True


@inlined
def watch_population(state: State, species: int, log: EventLog | None) -> None:
    population, cap = i64(state.bodies[species].count), state.params.cap[species]
    if population * 100 >= c.ALL_CLEAR_PERCENT * cap:
        state.alarmed[species] = False
    elif population * 100 < c.ALARM_PERCENT * cap and not state.alarmed[species]:
        state.alarmed[species] = True
        emit(log, ALARM, (species, population, cap))


@inlined
def weigh(state: State, species: int) -> None:
    bodies, biomass = state.bodies[species], i32(0)
    for index in range(u64(bodies.count)):
        biomass = i32(biomass + bodies.energy[index])
    state.biomass[species] = biomass
    state.this_generation.biomass_total[species] += biomass


@kernel
def close_generation(state: State) -> None:
    """A generation that a collapse cut short is still divided by its full length."""
    closing, episode = state.this_generation, state.episode
    for species in range(SPECIES):
        par = state.params.ticks_per_generation * c.REFERENCE[species]
        closing.score[species] = min(closing.biomass_total[species] / par, c.GENERATION_SCORE_CAP)
        episode.score[species] += closing.score[species]
        episode.biomass_total[species] += closing.biomass_total[species]
        episode.births[species] += closing.births[species]
        episode.starved[species] += closing.starved[species]
    episode.eaten += closing.eaten
    copy_into(state.last_generation, closing)
    clear(closing)


@kernel
def score(state: State, seat: int) -> float:
    return state.episode.score[state.role[seat]]


@kernel
def measure(state: State, measures: Measures) -> None:
    measures.collapse, measures.ticks, measures.predation = False, state.tick, state.episode.eaten
    for seat in range(SPECIES):
        species = state.role[seat]
        measures.role[seat], measures.population[seat] = species, state.bodies[species].count
        measures.births[seat], measures.starved[seat] = state.episode.births[species], state.episode.starved[species]
        measures.collapse |= measures.population[seat] == 0
