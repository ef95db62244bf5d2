"""Places and directions, in the game's integer arithmetic. Every division truncates toward zero."""

import math

from spillover.kernels import f64, i32, i64, inlined, table, u32, u64

Vector = tuple[int, int]

UNIT = 1024  # the length of a direction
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
    """Of two numbers that are not negative and fit 32 bits, which is the fastest division."""
    return i64(u32(dividend) // u32(divisor))


@inlined
def place_at(x: int, y: int) -> int:
    return i32(y << HALF_BITS | x & LOW_HALF)


@inlined
def x_of(place: int) -> int:
    return i64(i32(place << HALF_BITS)) >> HALF_BITS


@inlined
def y_of(place: int) -> int:
    return i64(place) >> HALF_BITS


@inlined
def squared_distance(start: int, end: int) -> int:
    x, y = x_of(end) - x_of(start), y_of(end) - y_of(start)
    return x * x + y * y


@inlined
def clamped(place: int, width: int, height: int) -> int:
    return place_at(max(0, min(x_of(place), width)), max(0, min(y_of(place), height)))


@inlined
def unit(x: int, y: int) -> Vector:
    """The direction of (x, y), whose length is first rounded down. (0, 0) stays as it is.

    Doubles give the integer results. No component passes 100 * UNIT, so the length is under 2**18, and a root or a
    quotient that is not whole lies over 2**-19 from the next whole number. Rounding moves it by under 2**-35.
    """
    length = f64(max(1, i64(math.sqrt(f64(x * x + y * y)))))
    return i64(f64(x * UNIT) / length), i64(f64(y * UNIT) / length)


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
    return i64(SINE[u64((heading + QUARTER_TURN) % BRADS)]), i64(SINE[u64(heading % BRADS)])


@inlined
def heading_of(direction: Vector) -> int:
    x, y = direction
    slope = quotient(min(abs(x), abs(y)) * SLOPES, max(abs(x), abs(y), 1))
    heading = i64(ARCTANGENT[u64(slope)])
    heading = heading if abs(x) >= abs(y) else QUARTER_TURN - heading
    heading = heading if x >= 0 else HALF_TURN - heading
    return (heading if y >= 0 else -heading) % BRADS


@inlined
def stepped(place: int, direction: Vector, distance: int) -> int:
    return place_at(x_of(place) + in_units(direction[0] * distance), y_of(place) + in_units(direction[1] * distance))


@inlined
def in_units(length: int) -> int:
    return (length + (UNIT - 1 if length < 0 else 0)) // UNIT
