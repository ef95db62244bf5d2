"""Places and directions, in the game's integer arithmetic. Every division truncates toward zero."""

import math

from spillover.kernels import f32, f64, i32, inlined, table, u64
from spillover.kernels.machine import NUDGE

Vector = tuple[int, int]  # of 32-bit integers, as is most here, so that a vector register holds more of them

UNIT_BITS = 10
UNIT = 2**UNIT_BITS  # the length of a direction
BRADS = 256  # in a full turn
QUARTER_TURN, HALF_TURN = BRADS // 4, BRADS // 2
SLOPES = 32
SINE = table([round(UNIT * math.sin(math.tau * brad / BRADS)) for brad in range(BRADS)], "int16")
ARCTANGENT = table([round(math.atan(slope / SLOPES) * BRADS / math.tau) for slope in range(SLOPES + 1)], "int16")

# A place is one 32-bit word, with x and y as its signed halves, so that a search loads and subtracts both at once.
HALF_BITS = 16
LOW_HALF = 2**HALF_BITS - 1

# The place (-16384, -16384). No search reaches it from a field, yet its squared distance always fits 31 bits.
NOWHERE = -(2**14 << HALF_BITS) | -(2**14) & LOW_HALF


@inlined
def quotient(dividend: int, divisor: int) -> int:
    """Floats divide a vector at a time, which integers cannot, and singles are exact for a dividend under 2**24.

    A quotient that is not whole lies at least 1 / divisor from a whole number, and rounding moves it by less.
    """
    return i32(f32(i32(dividend)) / f32(i32(divisor)))


@inlined
def place_at(x: int, y: int) -> int:
    return i32(y << HALF_BITS | x & LOW_HALF)


@inlined
def x_of(place: int) -> int:
    return i32(i32(place << HALF_BITS) >> HALF_BITS)


@inlined
def y_of(place: int) -> int:
    return i32(i32(place) >> HALF_BITS)


@inlined
def packed(vector: Vector) -> int:
    return place_at(vector[0], vector[1])


@inlined
def unpacked(word: int) -> Vector:
    return x_of(word), y_of(word)


@inlined
def offset(start: int, end: int) -> int:
    """The vector from one place to another, packed as a place is."""
    return place_at(x_of(end) - x_of(start), y_of(end) - y_of(start))


@inlined
def squared_distance(start: int, end: int) -> int:
    x, y = x_of(end) - x_of(start), y_of(end) - y_of(start)
    return x * x + y * y


@inlined
def clamped(place: int, width: int, height: int) -> int:
    return place_at(max(i32(0), min(x_of(place), i32(width))), max(i32(0), min(y_of(place), i32(height))))


@inlined
def unit(x: int, y: int) -> Vector:
    """The direction of (x, y), whose length is first rounded down. (0, 0) stays as it is.

    Doubles give the integer results. No component passes 100 * UNIT, so the length is under 2**18, and a root or a
    quotient that is not whole lies over 2**-19 from the next whole number. Rounding and NUDGE move it by under 2**-35,
    and NUDGE keeps a quotient that is whole from falling short.
    """
    across, down = f64(i32(x)), f64(i32(y))
    scale = UNIT * NUDGE / f64(max(i32(1), i32(math.sqrt(across * across + down * down))))
    return i32(across * scale), i32(down * scale)


@inlined
def towards(start: int, end: int) -> Vector:
    return unit(x_of(end) - x_of(start), y_of(end) - y_of(start))


@inlined
def blend(main: Vector, other: Vector, percent: int) -> Vector:
    return unit(main[0] * (100 - percent) + other[0] * percent, main[1] * (100 - percent) + other[1] * percent)


@inlined
def is_zero(direction: Vector) -> bool:
    return direction[0] | direction[1] == 0


@inlined
def direction_of(heading: int) -> Vector:
    """Heading 0 points along x, and a quarter turn along y."""
    return i32(SINE[u64((heading + QUARTER_TURN) % BRADS)]), i32(SINE[u64(heading % BRADS)])


@inlined
def slope_of(direction: Vector) -> int:
    """The shorter side over the longer, from 0 to SLOPES."""
    x, y = abs(direction[0]), abs(direction[1])
    return quotient(min(x, y) * SLOPES, max(x, y, i32(1)))


@inlined
def heading_of(direction: Vector) -> int:
    return heading_at(direction, ARCTANGENT[u64(slope_of(direction))])


@inlined
def heading_at(direction: Vector, angle: int) -> int:
    """`angle` is the ARCTANGENT of its slope."""
    x, y = direction
    heading = i32(angle if abs(x) >= abs(y) else QUARTER_TURN - angle)
    heading = i32(heading if x >= 0 else HALF_TURN - heading)
    return i32((heading if y >= 0 else -heading) & BRADS - 1)


@inlined
def stepped(place: int, direction: Vector, distance: int) -> int:
    return place_at(x_of(place) + in_units(direction[0] * distance), y_of(place) + in_units(direction[1] * distance))


@inlined
def in_units(length: int) -> int:
    length = i32(length)
    return i32(i32(length + (UNIT - 1) * (length < 0)) >> UNIT_BITS)
