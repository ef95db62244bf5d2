"""What the seed also decides in fog: the outbreak's size and week, each region's transmission, and weekly noise."""

from spillover.games.contagion.constants import MILLION, OUTBREAK_INFECTED, PERCENT, REGIONS
from spillover.games.contagion.records import Params, State
from spillover.games.contagion.stream import Stream, advance
from spillover.kernels import i64, inlined, kernel, u64


@inlined
def set_up(state: State, params: Params, stream: Stream) -> None:
    noise = params.report_noise | params.outcome_noise
    state.foggy = (noise | params.transmission_spread | params.outbreak_spread | params.outbreak_delay) != 0
    if state.foggy:
        state.stream[0], state.stream[1] = stream
        draw_epidemic(state, params)
        draw_week(state)


@kernel
def draw_epidemic(state: State, params: Params) -> None:
    state.report_noise, state.outcome_noise = params.report_noise, params.outcome_noise
    draw_outbreak(state, params, 0)
    disease = MILLION + swing(state, params.transmission_spread)
    for position in range(REGIONS):
        state.luck.transmission[position] = disease * (MILLION + swing(state, params.transmission_spread)) // MILLION


@inlined
def draw_outbreak(state: State, params: Params, earliest_week: int) -> None:
    state.outbreak_week = between(state, earliest_week, params.outbreak_delay)
    state.outbreak_size = OUTBREAK_INFECTED + between(state, 0, params.outbreak_spread)


@kernel
def draw_week(state: State) -> None:
    """Every figure that follows the true cases has a draw of its own, or their ratios would give the truth away."""
    luck = state.luck
    for position in range(REGIONS):
        luck.sickness[position] = MILLION + swing(state, state.outcome_noise)
        luck.fatality[position] = MILLION + swing(state, state.outcome_noise)
        luck.confirmed[position] = swing(state, state.report_noise)
        luck.confirmed_new[position] = swing(state, state.report_noise)


@inlined
def swing(state: State, percent: int) -> int:
    """Up to so many percent either way, in parts per million."""
    return between(state, -percent * PERCENT, percent * PERCENT)


@inlined
def between(state: State, low: int, high: int) -> int:
    """The next draw, from `low` to `high` inclusive. It takes the output's upper half, which is the more random."""
    first, second = state.stream[0], state.stream[1]
    state.stream[0], state.stream[1] = advance((first, second))
    return low + i64((first + second >> u64(32)) * u64(high - low + 1) >> u64(32))
