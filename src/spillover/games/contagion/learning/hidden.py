"""What is really happening in a seat's region, and what is coming to it."""

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion.learning.scaled import PEOPLE
from spillover.games.contagion.records import State
from spillover.kernels import Record, inlined, real
from spillover.learning import Hidden, magnitude, share


class Truth(Record):
    susceptible = real(np.float32)
    infected = real(np.float32)
    new_infections = real(np.float32)
    transmission = real(np.float32)
    weeks_to_strain = real(np.float32)
    outbreak_size = real(np.float32)  # this and the next are 0 in every region but one
    weeks_to_outbreak = real(np.float32)


@inlined
def reveal(state: State, seat: int, truth: Truth) -> None:
    position = state.position[seat]
    truth.susceptible = share(state.susceptible[position], c.POPULATION)
    truth.infected = magnitude(state.infected[position], PEOPLE)
    truth.new_infections = magnitude(state.new_infections[position], PEOPLE)
    if state.foggy:
        truth.transmission = share(state.luck.transmission[position] - c.MILLION, c.MILLION)
    truth.weeks_to_strain = share(state.strain_week - state.tick, c.LONGEST_EPISODE)
    if state.outbreak == position:
        truth.outbreak_size = magnitude(state.outbreak_size, PEOPLE)
        truth.weeks_to_outbreak = share(state.outbreak_week - state.tick, c.LONGEST_EPISODE)


HIDDEN = Hidden(features=Truth, reveal=reveal)
