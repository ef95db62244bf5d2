"""The meadow from above."""

from spillover.games.ecos.constants import MOST_ENERGY
from spillover.games.ecos.records import State
from spillover.games.ecos.rules.geometry import x_of, y_of
from spillover.util.raster import Pixels, Raster, blend

LONGER_SIDE = 480
SOIL = (30, 34, 28)
COLOURS, RADII = ((88, 190, 96), (250, 212, 84), (236, 72, 60)), (4, 2.5, 4)  # by species


def picture(state: State) -> Pixels:
    """A body is the brighter for having more energy."""
    width, height = state.params.width, state.params.height
    zoom = LONGER_SIDE / max(width, height)
    raster = Raster(2 * round(width * zoom / 2), 2 * round(height * zoom / 2), SOIL)  # even, as video codecs want
    for species, bodies in enumerate(state.bodies):
        for index in range(bodies.count):
            place, vigour = bodies.place[index], bodies.energy[index] / MOST_ENERGY[species]
            colour = blend(SOIL, COLOURS[species], 0.5 + vigour)
            raster.disc(x_of(place) * zoom, y_of(place) * zoom, RADII[species], colour)
    return raster.pixels
