"""The rules: each season the boats fish, and what they leave breeds."""

import numpy as np

from spillover.engine import BaseAction, BaseSeen, BaseState, Engine
from spillover.kernels import EventLog, Record, clear, draw, integer, integers, kernel, u64

BOATS = 4
MOST_NETS = 10
CAPACITY = 1000
CATCH_PERCENT = 2  # of the stock, for each net
NET_COST = 2
LEAST_GROWTH, MOST_GROWTH = 40, 80  # percent, in an empty sea


class Params(Record):
    seasons = integer()


class State(BaseState):
    seed = integer()
    seasons = integer()
    stock = integer()
    nets = integers(np.int64, BOATS)
    profit = integers(np.int64, BOATS)


class Seen(BaseSeen):
    seasons = integer()
    stock = integer()


class Action(BaseAction):
    nets = integer(np.int32)


class Measures(Record):
    stock_left = integer()


@kernel
def reset(state: State, params: Params, seed: int) -> None:
    clear(state)
    state.seed, state.seasons = seed, params.seasons
    state.stock = draw(seed, 0, CAPACITY // 2, CAPACITY)


@kernel
def observe_table(state: State, seen: Seen, parts: int) -> None:
    seen.turn, seen.seasons, seen.stock = state.tick, state.seasons, state.stock


@kernel
def observe_seat(state: State, seat: int, seen: Seen, parts: int) -> None:
    seen.place = seat


@kernel
def cast_nets(state: State, seat: int, action: Action) -> bool:
    state.nets[seat] = action.nets
    return False


@kernel
def season(state: State, log: EventLog | None) -> bool:
    state.tick += 1
    catch_per_net = state.stock * CATCH_PERCENT // 100
    for boat in range(BOATS):
        state.profit[boat] += state.nets[boat] * (catch_per_net - NET_COST)
        state.stock -= state.nets[boat] * catch_per_net
    growth = draw(state.seed, state.tick, LEAST_GROWTH, MOST_GROWTH)
    state.stock += state.stock * growth * (CAPACITY - state.stock) // (100 * CAPACITY)
    state.done = state.tick == state.seasons
    return True


@kernel
def update_hash(state: State) -> None:
    for boat in range(BOATS):
        state.hash = (state.hash ^ u64(state.profit[boat] * CAPACITY + state.stock)) * u64(0x100000001B3)


@kernel
def score(state: State, seat: int) -> int:
    return state.profit[seat]


@kernel
def measure(state: State, measures: Measures) -> None:
    measures.stock_left = state.stock


ENGINE = Engine(
    seats=BOATS,
    state=State,
    seen=Seen,
    action=Action,
    measures=Measures,
    action_limits={"nets": (0, MOST_NETS)},
    score_type=np.int64,
    reset=reset,
    observe_table=observe_table,
    observe_seat=observe_seat,
    act=cast_nets,
    tick=season,
    update_hash=update_hash,
    score=score,
    measure=measure,
)
