"""A game from another package, with no board: each turn, two seats cast nets into one pond."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from spillover.config import BaseConfig
from spillover.engine import BaseAction, BaseState
from spillover.game import ReplayFormat
from spillover.games import contagion
from spillover.kernels import Record, clear, integer, integers, kernel


class Params(Record):
    stride = integer()


class Config(BaseConfig):
    variants: ClassVar = {"standard": {"players": ["Ann", "Bo"]}}

    def params(self):
        return Params(stride=2)


class State(BaseState):
    stride = integer()
    caught = integers(np.int64, 2)


class Action(BaseAction):
    net_size = integer(np.int32)


@kernel
def reset(state, params, seed):
    clear(state)
    state.stride = params.stride


@kernel
def act(state, seat, action):
    state.caught[seat] += action.net_size
    return False


@kernel
def tick(state, log):
    walked = 0
    while walked != 10:  # for ever, with a stride that no config gives
        walked = (walked + state.stride) % 12
    state.tick += 1
    state.done = state.tick == 3
    return True


@kernel
def update_hash(state):
    state.hash = 1000 * state.caught[0] + state.caught[1]


@kernel
def score(state, seat):
    return state.caught[seat]


# What the viewer never calls is borrowed.
GAME = replace(
    contagion.GAME,
    name="pond",
    summary="Two nets, one pond.",
    package=__package__,
    config=Config,
    engine=replace(
        contagion.GAME.engine,
        seats=2,
        state=State,
        action=Action,
        action_limits={"net_size": (0, 9)},
        reset=reset,
        act=act,
        tick=tick,
        update_hash=update_hash,
        score=score,
    ),
    replay_format=ReplayFormat(magic=b"TESTPOND", game_name="pond"),
    rules_version=lambda config: "1",
    results=lambda match: {"scores": match.scores},
    aliases=lambda match: ["Heron", "Otter"],
)
