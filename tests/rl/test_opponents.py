"""Functions play the other seats, in batches."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

import spillover
from spillover import InputError, rl
from tests.rl.driving import play_out, random_actions, single_env, touchy


def cautious(observations):
    return np.tile([2, 3, 0, 0, 0], (len(observations), 1))


@pytest.mark.parametrize("variant", ["fog", "commons"])
def test_they_play_as_they_would_in_seats(variant):
    policy = touchy("contagion", variant=variant)
    env = single_env("contagion", seat=1, opponents=[policy, "random", policy, "laggard", policy], variant=variant)
    (observation, _), terminated = env.reset(seed=5), False
    while not terminated:
        observation, _, terminated, _, info = env.step(policy(observation))
    seat = rl.as_seat("contagion", policy, variant=variant)
    played = spillover.play("contagion", [seat, seat, "random", seat, "laggard", seat], variant=variant, seed=5)
    assert info["score"] == played.scores[1]
    assert env.episode().hashes == played.hashes


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_they_play_as_learners_would_across_endings(mode):
    options, policy = {"autoreset_mode": mode, "config": {"weeks": 4}, "variant": "fog"}, touchy("contagion")
    opponents = [policy, cautious, "sentinel", policy]
    envs = rl.vector_env("contagion", 3, seat=[3, 1], opponents=opponents, threads=2, **options)
    all_learning = rl.vector_env("contagion", 3, seat=[3, 1, 0, 5, 2], opponents="sentinel", **options)
    envs.reset(seed=1)
    seen, _ = all_learning.reset(seed=1)
    for actions in random_actions(envs, 11):
        theirs = [policy(seen[:, 2]), policy(seen[:, 3]), cautious(seen[:, 4])]
        seen, rewards, *flags, expected = all_learning.step(np.hstack([actions, np.stack(theirs, axis=1)]))
        *got, info = envs.step(actions)
        assert_equal(got, [seen[:, :2], rewards[:, :2], *flags])
        for key in {"score", "final_obs"} & expected.keys():
            assert_array_equal(info[key], expected[key][:, :2])


def test_a_function_is_called_once_a_step_for_all_its_seats():
    shapes = []

    class Network(list):  # callable, iterable and not hashable
        def __call__(self, observations):
            shapes.append(observations.shape)
            return cautious(observations)

    envs = rl.vector_env("contagion", 7, opponents=Network())
    envs.reset()
    for actions in random_actions(envs, 2):
        envs.step(actions)
    assert shapes == [(35, 75)] * 2


def test_a_replay_has_the_moves_that_a_random_function_made(tmp_path):
    chance = np.random.default_rng(0)
    opponents = [lambda seen: chance.integers(3, size=(len(seen), 5)), cautious, "random", cautious]
    env = rl.parallel_env("contagion", seat=[0, 1], opponents=opponents)
    returns = np.sum([list(rewards.values()) for _, rewards in play_out(env, 3)], axis=0)
    loaded = spillover.load(env.episode().save(tmp_path / "self-play.replay"))
    assert loaded.scores[:2] == pytest.approx(1000 * returns)
    assert [player.name for player in loaded.players[1:5]] == ["learner", "<lambda>", "cautious", "random"]


def test_an_env_pickles_with_its_functions():
    envs = rl.vector_env("contagion", 2, opponents=touchy("contagion"))
    envs.reset(seed=0)
    twin, actions = pickle.loads(pickle.dumps(envs)), envs.action_space.sample()
    assert_equal(twin.step(actions), envs.step(actions))


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (lambda seen: [2, 3, 0, 0, 0], InputError, r"actions of flaky must be an array of shape \(10, 5\), not \(5,\)"),
        (lambda seen: cautious(seen) + 1, InputError, r"actions of flaky must be from 0 to 3 at \[0, 1\]"),
        (lambda seen: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_function_that_fails_changes_nothing(fault, error, message):
    policy, faults = touchy("contagion"), [fault]

    def flaky(observations):
        if faults:
            observations[:] = 0
        return (faults.pop() if faults else policy)(observations)

    envs = rl.vector_env("contagion", 2, opponents=flaky, record=True)
    envs.reset(seed=0)
    untouched, actions = copy.deepcopy(envs), envs.action_space.sample()
    with pytest.raises(error, match=message):
        envs.step(actions)
    assert_equal(envs.step(actions), untouched.step(actions))
    assert envs.episode(1).hashes == untouched.episode(1).hashes
