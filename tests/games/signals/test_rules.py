"""The rules' check values, rings, and what holds under any config."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spillover
from spillover.episode import episode_of, match_of
from spillover.games.signals import GAME
from spillover.games.signals import constants as c
from spillover.games.signals.city import ALL_LINKS, GATE_NAMES, JUNCTION_NAMES, LINK_NAMES, OWNED
from spillover.games.signals.records import ACTION_LIMITS
from spillover.games.signals.rules.demand import mix64, new_car
from spillover.games.signals.rules.hashing import FIRST_HASH, fold
from spillover.games.signals.rules.traffic import join_lane, note_front_car
from spillover.games.signals.view import seen_by
from spillover.match import Decision
from tests.games.signals.unpacking import snapshot_of, trace_line

NO_DEMAND = {"demandWarmPermille": 0, "demandPeakPermille": 0, "demandDeclinePermille": 0}
CENTRE_RING = {"B2>B3": "sD3", "B3>C3": "wC1", "C3>C2": "nA2", "C2>B2": "eB4"}


def finish(episode, player):
    while not episode.done:
        episode.step([player(episode.view(seat)) for seat in range(4)])
    return episode


def staged(destinations, **config):
    """An episode whose links start full of cars bound for these gates."""
    match = match_of(spillover.Episode("signals", seed=1, config=NO_DEMAND | config))
    state = match.state.copy()
    for name, gate in destinations.items():
        lane = ALL_LINKS[LINK_NAMES.index(name)].lane
        slots = [new_car(state, GATE_NAMES.index(gate)) for _ in range(state.lanes.length[lane])]
        for to_go, slot in enumerate(reversed(slots)):
            join_lane(state, lane, slot)
            state.raw["cars"]["due"][slot], state.raw["cars"]["earlier_wait"][slot] = to_go + 1, 0
        state.lanes.taken[lane] = state.lanes.all_cells[lane]
        note_front_car(state, lane)
    return episode_of(GAME, replace(match, opening=state))


def test_the_mixer_and_the_fold_give_their_check_values():
    mixed = [mix64(0, 0, 0), mix64(42, 3, 7), mix64(-1, 15, 207)]
    assert mixed == [0xE220A8397B1DCDAF, 0xFA87C2A0462C9E29, 0x4EE91BD59156DE51]
    running = FIRST_HASH
    for value, expected in ((0, 0xBC8A432B86883F56), (1, 0xCF15769B8CEF4AE5), (300, 0x13F3C30B0616378A)):
        running = np.uint64(fold(running, value))
        assert running == expected


def test_seed_42_on_auto_gives_its_check_values():
    episode = finish(spillover.Episode("signals", seed=42), spillover.bot("signals", "auto"))
    assert [episode.hashes[tick - 1] for tick in (1, 2, 8, 64, 256)] == [
        *("102d9cf67e3c7b52", "28dd83ffa72ea998", "a4e758aabe064140", "d236af9cd74cb9b1", "839cedfb8d4273d4")
    ]
    results = episode.results()
    assert (results["throughput"], results["demandGenerated"], results["scores"][0]) == (301, 367, 300906940)
    cars = [(event["tick"], event["gate"], event.get("a", 0)) for event in episode.events() if event["type"] == "spawn"]
    assert cars[:7] == [(1, 10, 14), (2, 14, 10), (4, 3, 7), (4, 4, 0), (4, 10, 9), (5, 11, 15), (6, 15, 14)]


@pytest.mark.parametrize(
    ("player", "last_hash", "dead"),
    [(spillover.bot("signals", "greedy"), "764ef7f95034ba8d", False), (lambda view: None, "ed0a153a59d9bae4", True)],
    ids=["players", "fallback"],
)
def test_greedy_moves_the_same_traffic_as_player_and_as_fallback(player, last_hash, dead):
    episode = finish(spillover.Episode("signals", seed=42), player)
    assert (episode.hashes[-1], episode.results()["throughput"]) == (last_hash, 256)
    assert episode.results()["deadSeats"] == [dead] * 4


def test_a_staged_ring_is_found_and_ends_the_episode():
    episode = finish(staged(CENTRE_RING), lambda view: {})
    assert [episode.hashes[tick - 1] for tick in (1, 19, 20, 40)] == [
        *("1b5a948388fe7ed9", "88ba6dbc38051955", "3ca13c6c543dec01", "4ffbd56e11068c71")
    ]
    keys = "endRule", "finalTick", "gridlocks", "gridlockTicks", "longestGridlockTicks"
    assert [episode.results()[key] for key in keys] == ["gridlock", 40, 1, 21, 21]
    assert trace_line(match_of(episode).state)["ring"] == [8, 15, 33, 38]
    assert episode.view(0)["network_status"]["gridlock"] == ["B2>B3", "C3>C2", "C2>B2", "B3>C3"]
    rings = [event for event in episode.events() if event["type"] == "gridlock"]
    assert rings == [{"type": "gridlock", "tick": 20, "at": "B3", "link": 8, "a": 4}]


def test_of_two_loops_the_ring_is_the_one_that_the_lowest_link_leads_into():
    west = {"B1>B2": "sD2", "B2>C2": "wC1", "C2>C1": "nA1", "C1>B1": "eB4"}
    east = {"B3>B4": "sD4", "B4>C4": "wC1", "C4>C3": "nA3", "C3>B3": "eB4"}
    tail = {"A3>A4": "sD4", "A4>B4": "sD4"}
    for loops, ring in ((west | east, west), (west | east | tail, east)):
        episode = finish(staged(loops), lambda view: {})
        assert set(episode.view(0)["network_status"]["gridlock"]) == set(ring)


@pytest.mark.parametrize(
    ("ending", "cause", "expected"),
    [
        ("deadline", "", ["deadline", "wallClock", "wall-clock budget reached"]),
        ("deadline", "interrupted", ["deadline", "wallClock", "interrupted"]),
        ("fault", "disk full", ["fault", "fault", "disk full"]),
    ],
)
def test_a_stop_is_named_in_the_results(ending, cause, expected):
    episode = spillover.Episode("signals")
    episode.stop(cause, ending=ending)
    assert [episode.results()[key] for key in ("reason", "endRule", "stopDetail")] == expected
    assert episode.results()["deadSeats"] == [False] * 4


def often_extreme(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


configs = st.fixed_dictionaries(
    {"seed": st.integers(-(2**63), 2**63 - 1), "maxTicks": st.integers(64, 200)},
    optional={
        "turnTicks": often_extreme(2, 64),
        **dict.fromkeys(("ewLinkCells", "nsLinkCells"), often_extreme(2, 16)),
        **dict.fromkeys(("ewGateCells", "nsGateCells", "clearTicks"), often_extreme(1, 16)),
        **dict.fromkeys(("demandWarmPermille", "demandPeakPermille", "throughRunnerPermille"), often_extreme(0, 1000)),
        **dict.fromkeys(("gateQueueCap", "greenCap"), often_extreme(1, 64)),
        **dict.fromkeys(("waveVehicles", "waveCrossings"), often_extreme(2, 16)),
        "minGreenTicks": often_extreme(1, 32),
        "maxRedTicks": often_extreme(32, 512),
        "switchMargin": often_extreme(0, 32),
    },
)


def played_at_random(config, dice):
    """Any actions within the limits, which no reply need be able to give."""
    match = match_of(spillover.Episode("signals", config=config))
    limits = [ACTION_LIMITS[name] for name, value in GAME.engine.action().plain().items() for _ in np.ravel(value)]
    while not match.done:
        match = match.after([Decision(tuple(dice.randint(*limit) for limit in limits)) for _ in range(4)])
    return match


@given(configs, st.randoms(use_true_random=True))
def test_no_two_cars_share_a_cell_and_every_car_is_accounted_for(config, dice):
    for state, _ in played_at_random(config, dice).ticks():
        snapshot = snapshot_of(state)
        cars, gates = snapshot.raw["cars"][: snapshot.car_count], snapshot.raw["gates"]
        on_links = cars[cars["link"] >= 0]
        assert (snapshot.raw["links"]["cells"][on_links["link"], on_links["cell"]] == on_links["slot"]).all()
        assert len(on_links) == np.bitwise_count(state.raw["lanes"]["taken"]).sum()
        queued = [slot for gate in gates for slot in gate["cars"][: gate["queued"]]]
        assert sorted(queued) == cars[cars["link"] < 0]["slot"].tolist()
        assert len(cars) == state.demand_generated - state.rejected - state.throughput


@given(configs, st.randoms(use_true_random=True), st.integers(0, 3))
def test_a_view_reads_back_as_what_the_seat_has_seen(config, dice, seat):
    match = played_at_random(config, dice)
    assert GAME.read_view(GAME.view(match, seat)).plain() == seen_by(match.state, seat).plain()


@given(configs, st.randoms(use_true_random=True), st.integers(0, 3))
def test_nothing_hidden_reaches_a_view(config, dice, seat):
    match = played_at_random(config, dice)
    state, turn = match.state.copy(), match.turns[-1]
    state.seed = ~state.seed
    state.raw["gates"]["queued"][:] = 0
    state.raw["cars"]["destination"][:] = state.raw["lanes"]["headings"][:] = state.wanted = 0
    for junction in set(range(len(JUNCTION_NAMES))) - set(OWNED[seat]):
        for column, value in {"verb": c.WAVE, "order_phase": c.EWL, "delay": 9, "last_result": c.REPAIRED}.items():
            state.raw["signals"][column][junction] = value
        state.raw["lanes"]["front_heading"][4 * junction : 4 * junction + 4] ^= 1
        state.raw["lanes"]["blocked_by_phase"][4 * junction : 4 * junction + 4] += 1
    decisions = [old if other == seat else replace(old, notes="secret") for other, old in enumerate(turn.decisions)]
    altered = replace(
        match,
        config=GAME.config.resolve(config | {"seed": state.seed, "players": ["Real name"] * 4}),
        players=tuple(replace(player, name="Real name") for player in match.players),
        turns=(*match.turns[:-1], replace(turn, state=state, decisions=tuple(decisions))),
    )
    assert GAME.view(altered, seat) == GAME.view(match, seat)


@given(configs, st.lists(st.sampled_from(list(GAME.bots)), min_size=4, max_size=4))
def test_a_batch_plays_as_the_bots_reply(config, seats):
    bots = [spillover.bot("signals", name, seed=config["seed"]) for name in seats]
    episode = finish(spillover.Episode("signals", config=config), lambda view: bots[view["slot"]](view))
    scores, measures = spillover.simulate("signals", seats, seeds=[config["seed"]], config=config, measures=True)
    assert scores[0].tolist() == episode.scores
    assert measures[0]["seat_wait_ticks"].tolist() == episode.results()["seatWaitTicks"]
