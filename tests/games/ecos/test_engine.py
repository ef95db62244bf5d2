"""The engine's arithmetic and searches, against known values and plain integer arithmetic."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spillover
from spillover.engine import LONGEST_STRETCH
from spillover.episode import match_of
from spillover.games.ecos import records, rules
from spillover.games.ecos.constants import LARGEST_CAP, LONGEST_SIDE
from spillover.games.ecos.records import NOBODY, ROOM, Bodies, State
from spillover.games.ecos.rules import chance, geometry, hashing, search
from spillover.games.ecos.rules.geometry import NOWHERE, UNIT, place_at, x_of, y_of
from spillover.games.ecos.rules.scratch import Company, Ranking
from spillover.games.ecos.rules.search import LONGEST_NARROW_SIDE
from spillover.kernels import EventLog, kernel


@pytest.mark.parametrize(
    ("seed", "stream", "outputs", "draws", "opening_hash"),
    [
        (0, 0xDEADBEEFCAFEBABE, [0x7D2957BF9F0A80F4, 0x25FCA66B84B04136], (912, 182, 35), 0xD7692A911240A8C6),
        (1, 0x7CE538A94A4936D3, [0x43C27C3155A31C68, 0x40C473346E8E4896], (227, 269, 172), 0x9F94DF9D27C113F4),
        (7, 0x3232130246081F51, [0x7308632EA0743E62, 0x32BB6BC503B645E7], (135, 236, 192), 0x07E6FC78DDC940EC),
        (-1, 0x407645364BB43EA9, [0x4FC1434CEFC734E7, 0x8C40100DA3E34B24], (422, 247, 186), 0x0067928DED901650),
    ],
)
def test_a_seed_gives_the_originals_stream_and_opening(seed, stream, outputs, draws, opening_hash):
    state = State()
    chance.seed_stream(state, seed)
    fresh = state.copy()
    assert state.stream == stream
    assert [chance.next_word(state), chance.next_word(state)] == outputs
    assert (chance.random_below(fresh, 960), chance.random_below(fresh, 522), chance.random_heading(fresh)) == draws
    assert match_of(spillover.Episode("ecos", seed=seed)).opening.hash == opening_hash


def test_the_one_seed_that_would_give_a_zero_stream_does_not():
    seed = -int(chance.SEED_OFFSET) * pow(int(chance.SEED_FACTOR), -1, 2**64) % 2**64
    state = State()
    chance.seed_stream(state, (seed + 2**63) % 2**64 - 2**63)
    assert state.stream == 0x2545F4914F6CDD1D


def hash_of(values):
    running = hashing.FNV_OFFSET
    for value in values:
        running = np.uint64(hashing.feed(running, value))
    return running


@pytest.mark.parametrize("ticks", [LONGEST_STRETCH - 1, LONGEST_STRETCH, LONGEST_STRETCH + 1])
def test_every_tick_of_a_long_turn_is_hashed_byte_by_byte_as_the_original_does(ticks):
    config = {"ticksPerGeneration": ticks, "generations": 1}
    match = match_of(spillover.play("ecos", seed=3, config=config))
    running, expected = match.opening.hash, []
    for state, _ in match.ticks():
        for bodies in state.bodies:
            place = np.array(bodies.place)
            columns = place & 0xFFFF, place >> 16, bodies.energy, bodies.age, bodies.heading, bodies.cooldown
            for byte in np.append(bodies.count, np.column_stack(columns)[: bodies.count]).astype("<i8").tobytes():
                running = (running ^ byte) * 0x100000001B3 % 2**64
        expected.append(running)
    assert len(expected) == ticks
    assert match.hashes == expected


def test_the_tables_and_the_hash_give_the_originals_check_values():
    assert hash_of([1]) == 0x89CD31291D2AEFA4
    assert hash_of(geometry.SINE.tolist()) == 0x9C419173D7C905EB
    assert sum(map(abs, geometry.SINE.tolist())) == 166868
    assert " ".join(map(str, geometry.ARCTANGENT)) == (
        "0 1 3 4 5 6 8 9 10 11 12 13 15 16 17 18 19 20 21 22 23 24 25 25 26 27 28 29 29 30 31 31 32"
    )


@pytest.mark.parametrize(
    ("vector", "direction", "heading", "step"),
    [
        ((1, 1), (1024, 1024), 32, (6, 6)),
        ((-3, 4), (-614, 819), 89, (-3, 4)),
        ((-7, -2), (-1024, -292), 139, (-6, -1)),
        ((5, -12), (393, -945), 208, (2, -5)),
    ],
)
def test_a_vector_gives_the_originals_direction_heading_and_step(vector, direction, heading, step):
    assert geometry.unit(*vector) == direction
    assert geometry.heading_of(direction) == heading
    place = geometry.stepped(0, direction, 6)
    assert (x_of(place), y_of(place)) == step


@kernel
def units(vectors, directions):
    for row in range(len(vectors)):
        directions[row, 0], directions[row, 1] = geometry.unit(vectors[row, 0], vectors[row, 1])


def test_directions_in_doubles_equal_those_in_integers():
    largest = 100 * UNIT
    short = np.mgrid[-250:251, -250:251].reshape(2, -1).T
    long = np.random.default_rng(1).integers(-largest, largest + 1, (250_000, 2))
    one_under_a_square = [(2 * k * k, 2 * k) for k in range(math.isqrt(largest // 2) + 1)]
    vectors = np.concatenate([short, long, one_under_a_square, [(largest, -largest)]])
    lengths = np.array([max(1, math.isqrt(square)) for square in (vectors**2).sum(axis=1).tolist()])
    directions = np.zeros_like(vectors)
    units(vectors, directions)
    assert (directions == np.sign(vectors) * (np.abs(vectors) * UNIT // lengths[:, None])).all()


@kernel
def wrong_quotients(largest_dividend, largest_divisor):
    """A quotient never falls as the dividend grows, so it is enough to try both sides of every multiple."""
    wrong = 0
    for divisor in range(1, largest_divisor + 1):
        for whole in range(1, largest_dividend // divisor + 1):
            wrong += geometry.quotient(whole * divisor, divisor) != whole
            wrong += geometry.quotient(whole * divisor - 1, divisor) != whole - 1
    return wrong


def test_quotients_in_singles_are_exact_for_every_dividend_that_the_rules_can_make():
    assert wrong_quotients(LARGEST_CAP * LONGEST_SIDE, LONGEST_SIDE) == 0
    assert wrong_quotients(2**25, 1) > 0


@st.composite
def points(draw, side):
    """Lists of any length, on lattices so coarse that ties and far corners are common."""
    count = draw(st.sampled_from([1, 2, 15, 16, 17, 100, LARGEST_CAP]))
    pitch, start = draw(st.sampled_from([(1, 0), (20, 0), (side // 3, 0), (1, side - 30)]))
    steps = np.random.default_rng(draw(st.integers(0, 999))).integers(0, (side - start) // pitch + 1, (count, 2))
    return start + pitch * steps


def bodies_at(points):
    places = [place_at(x, y) for x, y in points.tolist()]
    return Bodies(count=len(places), place=places + [NOWHERE] * (ROOM - len(places)))


def squared_distances(seekers, targets):
    return ((seekers[:, None] - targets[None]) ** 2).sum(axis=2)


def nearest_by(find, seekers, targets, favoured):
    ranking = Ranking(favourites=favoured.sum())
    ranking.raw["order"][: len(targets)] = np.argsort(~favoured)
    find(bodies_at(seekers), bodies_at(targets), ranking)
    return ranking.nearest.tolist()[: len(seekers)], ranking.nearest_favourite.tolist()[: len(seekers)]


@pytest.mark.parametrize("side", [LONGEST_NARROW_SIDE, LONGEST_NARROW_SIDE + 1, LONGEST_SIDE])
def test_a_grazer_in_the_far_corner_heads_for_the_nearer_tuft_in_a_field_of_any_size(side):
    config = {"fieldW": side, "fieldH": side, "initGrass": 2, "initGrazers": 1, "initPredators": 1}
    state = match_of(spillover.Episode("ecos", seed=0, config=config)).opening.copy()
    grass, grazers, predators = state.bodies
    grass.place[0], grass.place[1] = place_at(0, 0), place_at(side, side - 100)
    grazers.place[0], predators.place[0] = place_at(side, side), place_at(0, 0)
    rules.tick(state, EventLog())
    assert grazers.place[0] == place_at(side, side - 6)


@settings(max_examples=100)
@given(points(LONGEST_NARROW_SIDE), points(LONGEST_NARROW_SIDE), st.integers(1, 5))
def test_narrow_keys_find_the_same_bodies_as_wide_ones(seekers, targets, every):
    search_for = seekers, targets, np.arange(len(targets))[::-1] % every == 0
    assert nearest_by(search.nearest_to_each_narrow, *search_for) == nearest_by(
        search.nearest_to_each_wide, *search_for
    )


@given(points(LONGEST_SIDE), points(LONGEST_SIDE), st.integers(1, 5))
def test_wide_keys_find_the_nearest_and_then_the_first_in_the_largest_field(seekers, targets, every):
    favoured, distances = np.arange(len(targets))[::-1] % every == 0, squared_distances(seekers, targets)
    expected = distances.argmin(axis=1).tolist(), np.where(favoured, distances, 2**62).argmin(axis=1).tolist()
    assert nearest_by(search.nearest_to_each_wide, seekers, targets, favoured) == expected


@settings(max_examples=50)
@given(points(LONGEST_SIDE), points(LONGEST_SIDE))
def test_a_search_within_a_radius_is_exact_in_the_largest_field(seekers, targets):
    bodies = bodies_at(targets)
    for (x, y), distances in zip(seekers.tolist(), squared_distances(seekers, targets), strict=True):
        found = search.nearest_within(bodies.raw["place"], bodies.count, place_at(x, y), 400**2)
        assert found == (distances.argmin() if distances.min() <= 400**2 else NOBODY)


@settings(max_examples=50)
@given(points(LONGEST_SIDE))
def test_packed_sums_hold_the_fullest_herd_in_the_furthest_corner(herd):
    company, distances, others = Company(), squared_distances(herd, herd), ~np.eye(len(herd), dtype=bool)
    search.survey_company(bodies_at(herd), 60, 200, company)
    in_crowd, in_herd = (others & (distances <= radius**2) for radius in (60, 200))
    expected = in_crowd.sum(axis=1), in_herd.sum(axis=1), *(in_herd @ herd).T
    for name, column in zip(("crowd", "herd", "herd_xs", "herd_ys"), expected, strict=True):
        assert company.raw[name][: len(herd)].tolist() == column.tolist()


def test_event_rows_let_a_viewer_follow_every_body():
    episode = spillover.Episode("ecos", seed=1, config={"generations": 3})
    while not episode.done:
        episode.step([None] * 3)
    match = match_of(episode)
    ages = [[0] * bodies.count for bodies in match.opening.bodies]
    tufts = match.opening.bodies[0].place.tolist()[: len(ages[0])]
    for state, rows in match.ticks():
        dead = {(1, row[1]) for row in rows if row[0] == records.PREDATION}
        dead |= {(row[1], row[2]) for row in rows if row[0] == records.STARVE}
        born = [row[1:4] for row in rows if row[0] == records.BIRTH]
        tufts = [place for index, place in enumerate(tufts) if (0, index) not in dead]
        tufts += [place_at(x, y) for species, x, y in born if species == 0]
        assert tufts == state.bodies[0].place.tolist()[: state.bodies[0].count]
        for species in (1, 2):
            survivors = [age + 1 for index, age in enumerate(ages[species]) if (species, index) not in dead]
            ages[species] = survivors + [0 for row in born if row[0] == species]
            assert ages[species] == state.bodies[species].age.tolist()[: state.bodies[species].count]
    assert all(match.state.episode.starved.tolist()[:2])
    assert match.state.episode.eaten
