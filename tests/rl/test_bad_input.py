"""Bad actions and options are refused by name, and change nothing."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_equal

import spillover
from spillover import InputError, rl
from tests.rl.driving import single_env

GOOD = [1, 1, 0, 0, 0]
BAD_ACTIONS = [
    ([1, 1, 0, 0], "shape"),
    ([GOOD], "shape"),
    ([1, 1, 0, 0, [0]], "shape"),
    (None, "shape"),
    ({"lockdown": 1}, "shape"),
    (np.ones(5), "integers, not float64"),
    ([1, 1, 0, 0, np.nan], "integers, not NaN"),
    (list("11000"), "integers"),
    ([1, 1, 0, 0, 2**70], "integers"),
    (np.array([5, 1, 0, 0, 0]), r"from 0 to 4 at \[.*0\], not 5"),
    (np.array([1, 1, 0, 0, -1], np.int8), r"from 0 to 2 at \[.*4\], not -1"),
    ([1, 2**32, 0, 0, 0], "from 0 to 3"),
]


def assert_refused(env, bad, good, message):
    env.reset(seed=1)
    untouched = copy.deepcopy(env)
    with pytest.raises(InputError, match=message):
        env.step(bad)
    assert_equal(env.step(good), untouched.step(good))


@pytest.mark.parametrize(("action", "message"), BAD_ACTIONS)
def test_a_bad_action_is_an_error_that_leaves_the_state_alone(action, message):
    assert_refused(single_env("contagion"), action, GOOD, message)
    assert_refused(rl.vector_env("contagion", 3, threads=2), [GOOD, GOOD, action], [GOOD] * 3, message)
    table = rl.parallel_env("contagion")
    good = dict.fromkeys(table.possible_agents, np.array(GOOD))
    assert_refused(table, good | {"seat_5": action}, good, f"seat_5 .*{message}")
    with pytest.raises(InputError, match=f"policy's action .*{message}"):
        rl.as_seat("contagion", lambda observation: action)(spillover.Episode("contagion").view(0))


def test_booleans_and_huge_unsigned_numbers_are_no_actions():
    assert_refused(single_env("contagion"), np.ones(5, bool), GOOD, "not bool")
    assert_refused(single_env("contagion"), np.full(5, 2**64 - 1, np.uint64), GOOD, "from 0 to 4")


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64, ">i8"])
def test_integers_of_any_type_and_layout_mean_the_same(dtype):
    envs = rl.vector_env("contagion", 3)
    envs.reset(seed=0)
    actions = np.array([[4, 3, 2, 1, 0], GOOD, [0, 2, 1, 2, 1]])
    assert_equal(copy.deepcopy(envs).step(np.asfortranarray(actions, dtype)), envs.step(actions))


def test_a_parallel_step_needs_exactly_the_learners_actions():
    env, good = rl.parallel_env("contagion", seat=[0, 3]), {"seat_3": GOOD, "seat_0": GOOD}
    for bad in [{"seat_0": GOOD}, good | {"seat_1": GOOD}, [GOOD, GOOD]]:
        assert_refused(env, bad, good, "dict of actions for seat_0, seat_3")


def test_a_step_needs_an_episode_under_way():
    config = {"weeks": 4}
    single, table = single_env("contagion", config=config), rl.parallel_env("contagion", seat=[0], config=config)
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        rl.vector_env("contagion").step([GOOD])
    for env, action in [(single, GOOD), (table, {"seat_0": GOOD})]:
        for _ in range(2):
            with pytest.raises(InputError, match=r"Call reset\(\)"):
                env.step(action)
            env.reset()
            for _ in range(4):
                env.step(action)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_envs": 0}, "num_envs must be a whole number from 1 to 1048576"),
        ({"num_envs": 2.0}, "num_envs"),
        ({"threads": 0}, "threads"),
        ({"seat": 6}, "from 0 to 5, not 6"),
        ({"seat": "al"}, "from 0 to 5, not 'al'"),
        ({"seat": [1, 1]}, "all different"),
        ({"seat": []}, "one or more"),
        ({"opponents": "lagard"}, "Did you mean 'laggard'"),
        ({"opponents": spillover.bot("contagion", "laggard")}, "not a seat, which takes a view"),
        ({"opponents": rl.as_seat("contagion", print)}, "not a seat, which takes a view"),
        ({"opponents": "mybot.py:decide"}, "given by name is a built-in bot"),
        ({"seat": "all", "split_seats": True, "num_envs": 8}, "a multiple of 6, not 8"),
        ({"opponents": ["laggard"]}, "a list of 5, not 1"),
        ({"opponents": "laggard", "seat": "all"}, "no opponents"),
        ({"encoding": "orignal"}, "Did you mean 'original'"),
        ({"config": {"week": 5}}, "Did you mean 'weeks'"),
        ({"autoreset_mode": "Disabled"}, "Choose from: NextStep, SameStep"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"render_mode": "human"}, "Choose from: ansi, rgb_array"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        rl.vector_env("contagion", **options)


@pytest.mark.parametrize("seed", [-1, 1.5, "7", 2**62, [1], [None, -1]])
def test_a_bad_seed_is_an_error_that_leaves_the_state_alone(seed):
    envs = rl.vector_env("contagion", 2)
    envs.reset(seed=0)
    untouched = copy.deepcopy(envs)
    with pytest.raises(InputError, match="seed"):
        envs.reset(seed=seed)
    assert_equal(envs.reset(), untouched.reset())


def test_a_single_env_points_to_the_forms_with_several_learners():
    with pytest.raises(InputError, match="use vector_env or parallel_env"):
        single_env("contagion", seat="all")


def test_what_a_vector_env_cannot_do_is_explained():
    envs = rl.vector_env("contagion", 2)
    envs.reset()
    with pytest.raises(InputError, match="record=True"):
        envs.episode(0)
    with pytest.raises(InputError, match="reset_mask"):
        envs.reset(options={"reset_mask": np.array([True, False])})


def test_a_seat_refuses_another_games_view():
    with pytest.raises(InputError, match="not a view of contagion"):
        rl.as_seat("contagion", lambda observation: GOOD)({"slot": 0})
