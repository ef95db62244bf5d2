"""Observations and actions as numbers, for the environments."""

import numpy as np

from fishery.rules import CAPACITY, MOST_NETS, Action, Seen
from spillover.kernels import Ints, Record, kernel, real
from spillover.learning import Encoding, Learning, share


class Observation(Record):
    stock = real(np.float32)
    progress = real(np.float32)


@kernel
def observe(seen: Seen, observation: Observation) -> None:
    observation.stock, observation.progress = share(seen.stock, CAPACITY), share(seen.turn, seen.seasons)


@kernel
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    action.nets = chosen[0]


ENCODING = Encoding(blank=Observation(), observe=observe, choices=(MOST_NETS + 1,), decide=decide)
LEARNING = Learning(encodings={"standard": lambda config: ENCODING}, reward_unit=100)
