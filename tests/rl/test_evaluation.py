"""`evaluate` gives a solo league's figures."""

import tracemalloc

import numpy as np
import pytest

import spillover
from spillover import InputError, rl
from tests.rl.driving import touchy

SHORT = {"variant": "fog", "config": {"weeks": 5}}


def cautious(observations):
    return np.broadcast_to([2, 3, 0, 0, 0], (*observations.shape[:-1], 5))


def test_it_equals_a_solo_league_on_the_same_seeds(tmp_path):
    policy, background = touchy("contagion"), ["sentinel", "laggard", "random"] * 2
    plan = {"game": "contagion", "seeds": 3, "split": "test", "background": background, "references": False, **SHORT}
    plan["players"] = {"agent": {"seat": rl.as_seat("contagion", policy, **SHORT)}}
    (row,) = spillover.run_league(plan, tmp_path, workers=1).standings()
    figures = rl.evaluate("contagion", policy, seeds=range(2**31, 2**31 + 3), opponents=background, **SHORT)
    assert len(figures) == 11
    assert None not in figures.values()
    assert figures == pytest.approx({key: row[key] for key in figures}, rel=1e-12)


def test_episodes_that_end_early_count_as_they_ended():
    policy, seeds = touchy("ecos"), [0, 1, 2, 3]
    episodes = [spillover.play("ecos", [rl.as_seat("ecos", policy)], seed=seed) for seed in seeds]
    assert len({episode.turn for episode in episodes}) > 1
    figures = rl.evaluate("ecos", policy, seeds=seeds, seat=0)
    assert figures["mean"] == pytest.approx(np.mean([episode.scores[0] for episode in episodes]))


def test_a_function_can_be_the_background():
    policy, seat = touchy("contagion"), rl.as_seat("contagion", cautious)
    baseline, scores = (
        np.array(spillover.play("contagion", [seat, seat, third], fill=seat, seed=8, **SHORT).scores)
        for third in (seat, rl.as_seat("contagion", policy))
    )
    figures = rl.evaluate("contagion", policy, seeds=[8], seat=2, opponents=cautious, **SHORT)
    assert (figures["mean"], figures["gain"]) == (scores[2], scores[2] - baseline[2])
    assert figures["gain"] + figures["spillover"] == scores.sum() - baseline.sum()
    assert (figures["low"], figures["episodes"]) == (None, 1)


def test_batches_threads_and_the_order_of_seeds_change_nothing():
    figures = rl.evaluate("contagion", cautious, seeds=range(50), **SHORT)
    assert figures == rl.evaluate("contagion", cautious, seeds=reversed(range(50)), num_envs=7, threads=2, **SHORT)


def test_more_seeds_hold_no_more_episodes_at_once():
    def peak(count):
        tracemalloc.start()
        rl.evaluate("contagion", cautious, seeds=range(count), seat=0, **SHORT)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    rl.evaluate("contagion", cautious, seeds=[0])  # compiling takes memory too
    assert peak(22_000) - peak(2_000) < 100 * 20_000  # one state is over ten times that


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "expert"}, "is a function from a batch of observations"),
        ({"policy": rl.as_seat("contagion", cautious)}, "not a seat, which takes a view"),
        ({"policy": lambda observation: [2, 3, 0, 0, 0]}, r"shape \(1000, 5\), not \(5,\)"),
        ({"seeds": 100}, "a list or a range"),
        ({"seeds": []}, "at least one seed"),
        ({"seeds": [3, -1]}, "not be negative"),
        ({"seeds": [3, 1, 3]}, "seed 3 is given twice"),
        ({"opponents": ["laggard"] * 5}, "a list of 6, not 5"),
        ({"num_envs": 0}, "num_envs"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        rl.evaluate("contagion", **{"policy": cautious} | options)
