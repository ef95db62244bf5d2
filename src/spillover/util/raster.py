"""Small pictures, drawn with NumPy alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * min(1, max(0, share))) for a, b in zip(start, end, strict=True))
    return red, green, blue


class Raster:
    """Pixels to draw on, with x to the right and y down. Whatever falls outside them is left out."""

    def __init__(self, width: int, height: int, background: Colour) -> None:
        self.pixels: Pixels = np.full((height, width, 3), background, np.uint8)

    def box(self, left: float, top: float, width: float, height: float, colour: Colour) -> None:
        self._window(left, top, left + width, top + height)[0][:] = colour

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.line((x, y), (x, y), 2 * radius, colour)

    def line(self, start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour) -> None:
        """A stroke with round ends."""
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, end, strict=True))
        window, points = self._window(left - width, top - width, right + width, bottom + width)
        offsets, stroke = points - complex(*start), complex(*end) - complex(*start)
        nearest = np.clip((offsets / stroke).real, 0, 1) * stroke if stroke else 0
        window[abs(offsets - nearest) <= width / 2] = colour

    def _window(self, left: float, top: float, right: float, bottom: float) -> tuple[Pixels, NDArray[Any]]:
        """Part of the picture, and the centres of its pixels as x + iy."""
        left, top, right, bottom = (max(0, round(edge)) for edge in (left, top, right, bottom))
        window = self.pixels[top:bottom, left:right]
        rows, columns = np.indices(window.shape[:2])
        return window, np.asarray(complex(left + 0.5, top + 0.5) + columns + rows * 1j)
