"""The reference bots, on seeds that their search never plays."""

import json
import re
import subprocess
import sys

import numba
import pytest

import spillover
from spillover.games.signals import GAME
from spillover.games.signals.bots import blind
from spillover.games.signals.bots.expert import TUNING, best_order
from spillover.games.signals.records import Seen
from tests.support.command import environment

UNSEEN = range(1_000_000, 1_002_000)
each_variant = pytest.mark.parametrize("variant", GAME.config.variants)


def cars_out(bot, seeds, **setting):
    return spillover.simulate("signals", fill=bot, seeds=seeds, measures=True, **setting)[1]["throughput"].mean()


def standing_orders(episode):
    """By turn, those that are not `auto`."""
    return [
        {
            signal["at"]: signal["order"]
            for seat in range(4)
            for signal in episode.at(turn).view(seat)["your_signals"]
            if signal["order"] != "auto"
        }
        for turn in range(1, episode.turn + 1)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "by_expert", "by_blind"), [("grid4x4", 340, 285), ("rushhour", 420, 335), ("downtown", 320, 275)]
)
def test_the_references_get_their_cars_out(variant, by_expert, by_blind):
    assert cars_out("expert", UNSEEN, variant=variant) > by_expert
    assert cars_out("blind", UNSEEN, variant=variant) > by_blind


@each_variant
def test_looking_pays_and_so_does_a_timetable(variant):
    expert, timetable, auto = (cars_out(bot, UNSEEN[:100], variant=variant) for bot in ("expert", "blind", "auto"))
    assert expert > timetable + 30
    assert timetable > auto + 15


@pytest.mark.parametrize(
    "config",
    [
        {"turnTicks": 2},
        {"turnTicks": 4},
        {"turnTicks": 16},
        {"turnTicks": 64},
        {"maxTicks": 64},
        {"ewLinkCells": 2, "nsLinkCells": 2},
        {"ewLinkCells": 16, "nsLinkCells": 16},
        {"minGreenTicks": 1, "clearTicks": 0},
        {"minGreenTicks": 32, "clearTicks": 16},
    ],
    ids=str,
)
def test_the_expert_beats_the_fallback_under_settings_that_it_was_not_tuned_for(config):
    assert cars_out("expert", UNSEEN[:20], config=config) > cars_out("greedy", UNSEEN[:20], config=config)


@pytest.mark.parametrize("ticks", [16, 64])
def test_in_long_turns_the_expert_does_no_worse_than_auto(ticks):
    expert, auto = (cars_out(bot, UNSEEN[:50], config={"turnTicks": ticks}) for bot in ("expert", "auto"))
    assert expert >= auto


@each_variant
@pytest.mark.parametrize("name", ["blind", "expert"])
def test_a_bot_given_only_the_view_plays_as_it_does_in_a_batch(name, variant):
    bot, episode = spillover.bot("signals", name), spillover.Episode("signals", variant=variant, seed=3)
    while not episode.done:
        episode.step([bot(json.loads(json.dumps(episode.view(seat)))) for seat in range(4)])
    assert episode.scores == spillover.simulate("signals", fill=name, variant=variant, seeds=[3])[0].tolist()


@pytest.mark.parametrize(("full_exit", "phase"), [("B3", "NSG"), ("C2", "EWG")])
def test_of_two_queues_the_expert_serves_the_one_that_has_room_ahead(full_exit, phase):
    view = spillover.Episode("signals", seed=0).view(0)
    signal = view["your_signals"][3]
    view["detectors"][5] |= {"phase": "NSL", "ticks_in_phase": 8, "q": {"N": 3, "E": 0, "S": 0, "W": 3}}
    signal |= {"current_phase": "NSL", "inbound": [{"from": side, "cars": 3, "nearest_ticks": 0} for side in "NW"]}
    for approach in signal["approaches"][::3]:
        approach |= {"queue": 3, "stop_line": "through"}
    [link] = [link for link in signal["exits"] if link["to"] == full_exit]
    link |= {"occupancy": link["capacity"], "full": True}
    assert spillover.bot("signals", "expert")(view)["orders"][3] == {"at": "B2", "verb": "phase", "phase": phase}


@pytest.mark.parametrize("routes", blind.CYCLES)
def test_blind_repeats_its_cycle_whatever_the_traffic(routes):
    cycle = [
        {at: f"wave {phase} +{delay}" for at, phase, delay in re.findall(r"(\w+) (\w+) (\d)", line)}
        for line in blind.CYCLES[routes]
    ]
    assert any(cycle)
    for seed, demand in enumerate([100, 900]):
        config = {"routes": routes, "maxTicks": 64, "demandWarmPermille": demand}
        assert standing_orders(spillover.play("signals", fill="blind", config=config, seed=seed)) == cycle * 2


@pytest.mark.parametrize("name", ["blind", "expert"])
def test_no_delay_is_too_long_for_a_short_turn(name):
    episode = spillover.play("signals", fill=name, config={"turnTicks": 3, "maxTicks": 90}, seed=0)
    assert not any(decision.corrected for turn in episode.decisions for decision in turn)


def test_the_expert_leaves_the_compiler_no_freedom_in_rounding():
    """LLVM fuses or reorders arithmetic only where a flag or `fmuladd` allows it. Maths libraries differ too."""
    signature = tuple(map(numba.typeof, (Seen().raw, 0, TUNING)))
    code = str(best_order.routine(signature).module())
    assert "fmul float" in code
    assert not re.findall(
        r"\b(?:fast|contract|reassoc|arcp|afn|nnan|ninf|nsz)\b|fmuladd|llvm\.(?:fma|pow|exp|log)", code
    )


@pytest.mark.slow
def test_the_expert_plays_the_same_on_a_processor_with_no_extensions():
    program = "import spillover; print(spillover.simulate('signals', fill='expert', seeds=range(200)).tolist())"
    plain = environment(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    printed = subprocess.check_output([sys.executable, "-c", program], env=plain)
    assert json.loads(printed) == spillover.simulate("signals", fill="expert", seeds=range(200)).tolist()
