"""Who is near whom. The padding at the end of a list is NOWHERE, so it is never found.

A search for one body gives each target a lane. A search for a whole list gives each seeker a lane and goes through the
targets one by one, so that nothing has to be gathered across lanes.
"""

from spillover.games.ecos.constants import LARGEST_CAP, LONGEST_SIDE
from spillover.games.ecos.records import NOBODY, ROOM, WIDTH, Bodies, full, load
from spillover.games.ecos.rules.geometry import HALF_BITS, squared_distance, y_of
from spillover.games.ecos.rules.scratch import Company, Ranking
from spillover.kernels import Ints, i64, inlined, kernel, lanes, lowest_bit, table, u64

# A key is a squared distance above a list index, so the least key is the nearest body, and a tie goes to the lowest
# index. A narrow key has 32 bits, and a wide key 64.
INDEX_BITS = (ROOM - 1).bit_length()
INDEX_MASK = 2**INDEX_BITS - 1
INDICES = table(range(ROOM), "int32")
NO_KEY = 2**31 - 1
TOO_FAR = NO_KEY >> INDEX_BITS

MAGNIFYING_BITS = (INDEX_BITS + 1) // 2
LONGEST_NARROW_SIDE = 2 ** (HALF_BITS - 1 - MAGNIFYING_BITS) - 1

SUM_BITS = (LARGEST_CAP * LONGEST_SIDE).bit_length()  # enough for one coordinate summed over a whole list


@kernel
def nearest_to_each_narrow(seekers: Bodies, targets: Bodies, ranking: Ranking) -> None:
    """Find each seeker's nearest favourite and nearest target, where no coordinate passes LONGEST_NARROW_SIDE.

    Both places are magnified, so that their squared distance comes out with room for the index below it.
    """
    for rank in range(u64(targets.count)):
        ranking.magnified[rank] = targets.place[u64(ranking.order[rank])] << MAGNIFYING_BITS
    for first in range(0, seekers.count, WIDTH):
        places = load(seekers.place, first) << MAGNIFYING_BITS
        keys, start = full(NO_KEY), 0
        for stop, found in ((ranking.favourites, ranking.nearest_favourite), (targets.count, ranking.nearest)):
            for rank in range(u64(start), u64(stop)):
                keys = min(keys, lanes.squared_distance(places, ranking.magnified[rank]) | ranking.order[rank])
            lanes.store(found, first, keys & INDEX_MASK)
            start = stop


@kernel
def nearest_to_each_wide(seekers: Bodies, targets: Bodies, ranking: Ranking) -> None:
    """The same, in a field of any size."""
    for seeker in range(u64(seekers.count)):
        key, start = 2**62, 0
        for stop, found in ((ranking.favourites, ranking.nearest_favourite), (targets.count, ranking.nearest)):
            for rank in range(u64(start), u64(stop)):
                target = ranking.order[rank]
                distance = squared_distance(seekers.place[seeker], targets.place[u64(target)])
                key = min(key, distance << INDEX_BITS | target)
            found[seeker] = key & INDEX_MASK
            start = stop


@kernel
def nearest_within(places: Ints, count: int, place: int, squared_radius: int) -> int:
    """The index of the nearest body in a radius, or NOBODY. Distances stop at TOO_FAR, far beyond any radius."""
    keys = full(NO_KEY)
    for first in range(0, count, WIDTH):
        distances = min(lanes.squared_distance(load(places, first), place), TOO_FAR)
        keys = min(keys, distances << INDEX_BITS | load(INDICES, first))
    key = lanes.least(keys)
    return key & INDEX_MASK if key >> INDEX_BITS <= squared_radius else NOBODY


@inlined
def count_within(bodies: Bodies, place: int, squared_radius: int) -> int:
    counts = full(0)
    for first in range(0, bodies.count, WIDTH):
        counts += lanes.squared_distance(load(bodies.place, first), place) <= squared_radius
    return lanes.total(counts)


@kernel
def count_around_each(seekers: Bodies, targets: Bodies, squared_radius: int, counts: Ints) -> None:
    for first in range(0, seekers.count, WIDTH):
        places, found = load(seekers.place, first), full(0)
        for target in range(u64(targets.count)):
            found += lanes.squared_distance(places, targets.place[target]) <= squared_radius
        lanes.store(counts, first, found)


@kernel
def survey_company(bodies: Bodies, crowd_radius: int, herd_radius: int, company: Company) -> None:
    """For each body, count the others in both radii, and sum the places of those in the second.

    Two running sums hold three numbers. One has the sum of y, with the count above it. The other adds up whole places,
    and so is the sum of x once the sum of y is taken out of its high half. Each starts without the body itself.
    """
    for body in range(padded(bodies.count)):
        company.counted_y[body] = y_of(bodies.place[body]) | 1 << SUM_BITS
    for first in range(0, bodies.count, WIDTH):
        places = load(bodies.place, first)
        crowd, whole, counted_ys = full(-1), 0 - places, 0 - load(company.counted_y, first)
        for other in range(u64(bodies.count)):
            place = bodies.place[other]
            distances = lanes.squared_distance(places, place)
            crowd += distances <= crowd_radius * crowd_radius
            in_herd = distances <= herd_radius * herd_radius
            counted_ys += lanes.where(in_herd, company.counted_y[other], 0)
            whole += lanes.where(in_herd, place, 0)
        ys = counted_ys & (1 << SUM_BITS) - 1
        lanes.store(company.crowd, first, crowd)
        lanes.store(company.herd, first, counted_ys >> SUM_BITS)
        lanes.store(company.herd_xs, first, whole - (ys << HALF_BITS))
        lanes.store(company.herd_ys, first, ys)


@inlined
def next_between(values: Ints, start: int, stop: int, low: int, high: int) -> int:
    """The first index from `start` whose value is from `low` to `high`. If there is none, `stop` or more."""
    for first in range(start, stop, WIDTH):
        block = load(values, first)
        found = lanes.bits((low <= block) & (block <= high))
        if found:
            return first + i64(lowest_bit(found))
    return stop


@inlined
def padded(count: int) -> int:
    """A loop bound for LLVM to vectorise with no remainder. What the loop leaves in the padding must not matter."""
    return u64(count + WIDTH - 1 & -WIDTH)
