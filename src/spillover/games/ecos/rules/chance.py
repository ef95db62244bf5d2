"""An episode's one stream of random numbers: xorshift64*."""

from spillover.games.ecos.records import Params, State
from spillover.games.ecos.rules.geometry import BRADS
from spillover.kernels import i64, inlined, u64

SEED_FACTOR, SEED_OFFSET = u64(0x9E3779B97F4A7C15), u64(0xDEADBEEFCAFEBABE)
MULTIPLIER = u64(0x2545F4914F6CDD1D)


@inlined
def seed_stream(state: State, seed: int) -> None:
    state.stream = u64(seed) * SEED_FACTOR + SEED_OFFSET
    if not state.stream:  # xorshift would stay at zero for ever
        state.stream = MULTIPLIER


@inlined
def redraw(state: State, params: Params, seed: int) -> None:
    seed_stream(state, seed)


@inlined
def next_word(state: State) -> int:
    word = state.stream ^ state.stream >> u64(12)
    word ^= word << u64(25)
    state.stream = word ^ word >> u64(27)
    return state.stream * MULTIPLIER


@inlined
def random_below(state: State, limit: int) -> int:
    return i64((next_word(state) >> u64(11)) % u64(limit))


@inlined
def random_heading(state: State) -> int:
    return i64((next_word(state) >> u64(13)) % u64(BRADS))
