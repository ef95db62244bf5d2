"""What the seed decides in every variant: who governs where, the outbreak's place, and the new strain's week."""

from spillover.games.contagion import fog
from spillover.games.contagion.constants import (
    EARLIEST_STRAIN_WEEK,
    INITIAL_INFECTED,
    LATEST_STRAIN_WEEK,
    OUTBREAK_INFECTED,
    POPULATION,
    REGIONS,
    USUAL_LEAK,
)
from spillover.games.contagion.records import Params, State
from spillover.games.contagion.regions import full
from spillover.games.contagion.rules import open_week
from spillover.games.contagion.stream import seeded, up_to
from spillover.kernels import clear, f64, kernel
from spillover.kernels.dice import scramble
from spillover.kernels.lanes import store


@kernel
def reset(state: State, params: Params, seed: int) -> None:
    clear(state)
    state.weeks, state.announce_strain = params.weeks, params.announce_strain
    state.leak, state.deals = USUAL_LEAK + params.extra_leak, params.deals
    stream = seeded(seed)
    for seat in range(REGIONS):
        state.position[seat] = seat
    for seat in range(REGIONS - 1, 0, -1):
        stream, other = up_to(stream, seat)
        state.position[seat], state.position[other] = state.position[other], state.position[seat]
    stream, state.outbreak = up_to(stream, REGIONS - 1)
    stream, delay = up_to(stream, LATEST_STRAIN_WEEK - EARLIEST_STRAIN_WEEK)
    state.strain_week, state.outbreak_size = EARLIEST_STRAIN_WEEK + delay, OUTBREAK_INFECTED
    fog.set_up(state, params, stream)
    store(state.susceptible, full(POPULATION - INITIAL_INFECTED))
    open_week(state, 0, full(f64(INITIAL_INFECTED)), full(0.0), full(f64(POPULATION)), state.foggy != 0)


@kernel
def redraw(state: State, params: Params, seed: int) -> None:
    """The weekly noise, and an outbreak or a strain of which there is no trace yet. Transmission is already at work."""
    state.stream[0], state.stream[1] = scramble(seed, 0), scramble(seed, 1)
    if state.outbreak_week > state.tick:
        state.outbreak = fog.between(state, 0, REGIONS - 1)
        fog.draw_outbreak(state, params, state.tick + 1)
    untouched_from = state.tick + (state.announce_strain != 0)  # it is announced as its first week opens
    if state.strain_week >= untouched_from:
        state.strain_week = fog.between(state, max(EARLIEST_STRAIN_WEEK, untouched_from), LATEST_STRAIN_WEEK)
