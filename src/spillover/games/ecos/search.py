"""Who is near whom. A search looks at a whole list, a lane for each body; the padding is NOWHERE, and never found."""

from spillover.games.ecos import lanes
from spillover.games.ecos.geometry import HALF_BITS, LOW_HALF, NOWHERE, place_at, quotient, squared_distance
from spillover.games.ecos.records import NOBODY, ROOM, Bodies
from spillover.kernels import Ints, inlined, kernel, lowest_bit, popcount, table, u64

# A narrow key is a squared distance above a list index, in 31 bits. So the least key is the nearest body, and a tie
# goes to the lowest index. Squared distances stop at TOO_FAR, so keys order exactly those bodies that are nearer.
INDEX_BITS = (ROOM - 1).bit_length()
TOO_FAR = 2 ** (31 - INDEX_BITS) - 1
INDICES = table(range(ROOM), "int32")


@inlined
def nearest_within(places: Ints, count: int, place: int, squared_radius: int) -> int:
    """The index of the nearest body in a radius short of TOO_FAR, or NOBODY."""
    keys = lanes.full(TOO_FAR << INDEX_BITS)
    for first in range(0, count, lanes.WIDTH):
        distances = lanes.minimum(lanes.squared_distance(lanes.load(places, first), place), TOO_FAR)
        keys = lanes.minimum(keys, lanes.either(lanes.shift_left(distances, INDEX_BITS), lanes.load(INDICES, first)))
    key = lanes.least(keys)
    return key % 2**INDEX_BITS if key >> INDEX_BITS <= squared_radius else NOBODY


@kernel
def nearest_wide(places: Ints, count: int, place: int) -> int:
    """The index of the nearest body or NOBODY, by 64-bit keys, which hold any distance."""
    no_key = key = 2**62
    for index in range(count):
        if places[index] != NOWHERE:
            key = min(key, squared_distance(places[index], place) << INDEX_BITS | index)
    return key % 2**INDEX_BITS if key < no_key else NOBODY


@inlined
def nearest(places: Ints, count: int, place: int) -> int:
    """The index of the nearest body at any distance, or NOBODY."""
    found = nearest_within(places, count, place, TOO_FAR - 1)
    return found if found != NOBODY else nearest_wide(places, count, place)


@inlined
def count_within(bodies: Bodies, place: int, squared_radius: int) -> int:
    count = 0
    for first in range(0, bodies.count, lanes.WIDTH):
        distances = lanes.squared_distance(lanes.load(bodies.place, first), place)
        count += popcount(lanes.bits(lanes.at_most(distances, squared_radius)))
    return count


@kernel
def count_around_each(seekers: Bodies, targets: Bodies, squared_radius: int, start: int, counts: Ints) -> None:
    """For each seeker, `start` plus the targets in the radius. The seekers take the lanes, so nothing is summed up."""
    for first in range(0, seekers.count, lanes.WIDTH):
        places, found = lanes.load(seekers.place, first), lanes.full(start)
        for target in range(u64(targets.count)):
            distances = lanes.squared_distance(places, targets.place[target])
            found = lanes.subtract(found, lanes.at_most(distances, squared_radius))
        lanes.store(counts, first, found)


@inlined
def count_neighbours(bodies: Bodies, radius: int, counts: Ints) -> None:
    """For each body, the others of its list in the radius."""
    count_around_each(bodies, bodies, radius * radius, -1, counts)


@inlined
def centre_of_others(bodies: Bodies, place: int, squared_radius: int) -> int:
    """The mean place of the others in the radius, or NOWHERE. `place` is that of a listed body; all are in the field."""
    xs = ys = lanes.full(0)
    others = -1
    for first in range(0, bodies.count, lanes.WIDTH):
        block = lanes.load(bodies.place, first)
        near = lanes.at_most(lanes.squared_distance(block, place), squared_radius)
        block = lanes.both(block, near)
        xs, ys = lanes.add(xs, lanes.both(block, LOW_HALF)), lanes.add(ys, lanes.shift_right(block, HALF_BITS))
        others += popcount(lanes.bits(near))
    if others == 0:
        return NOWHERE
    x, y = lanes.total(xs) - (place & LOW_HALF), lanes.total(ys) - (place >> HALF_BITS)
    return place_at(quotient(x, others), quotient(y, others))


@inlined
def next_between(values: Ints, start: int, stop: int, low: int, high: int) -> int:
    """The first index from `start` whose value is from `low` to `high`. If there is none, `stop` or more."""
    for first in range(start, stop, lanes.WIDTH):
        block = lanes.load(values, first)
        found = lanes.bits(lanes.both(lanes.at_most(low, block), lanes.at_most(block, high)))
        if found:
            return first + lowest_bit(found)
    return stop
