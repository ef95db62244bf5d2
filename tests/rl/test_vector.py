"""The vector environment is many single ones, only faster."""

import copy
import multiprocessing
import pickle
import threading

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from spillover import rl
from tests.rl.driving import GAMES, random_actions, single_env

each_game = pytest.mark.parametrize("game", GAMES)
each_mode = pytest.mark.parametrize("mode", ["NextStep", "SameStep"])


@each_game
@each_mode
@pytest.mark.parametrize(("threads", "limit"), [(1, None), (2, 3), (7, None)])
def test_it_equals_single_envs_across_endings(game, mode, threads, limit):
    options = {"seat": 1, "opponents": "random", "max_episode_steps": limit}
    native = rl.vector_env(game, 5, threads=threads, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec(
        f"spillover.rl:{game.title()}-v0", 5, "sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert native.metadata["autoreset_mode"] == singles.metadata["autoreset_mode"]
    assert (native.observation_space, native.action_space) == (singles.observation_space, singles.action_space)
    assert_equal(native.reset(seed=11), singles.reset(seed=11))
    endings = 0
    for actions in random_actions(native, 70):
        (*got, info), (*expected, expected_info) = native.step(actions), singles.step(actions)
        assert_equal(got, expected)
        for env in np.flatnonzero(info.get("_final_obs", [])):
            assert_array_equal(info["final_obs"][env], expected_info["final_obs"][env])
        assert_equal(info | {"final_obs": None}, expected_info | {"final_obs": None})
        endings += got[3 if limit else 2]
    assert min(endings) >= 2


@each_game
def test_the_multi_seat_form_equals_parallel_envs(game):
    envs = rl.vector_env(game, 3, seat="all", threads=2)
    tables = [rl.parallel_env(game) for _ in range(3)]
    observations, _ = envs.reset(seed=[5, 0, 9])
    for table, seed, rows in zip(tables, [5, 0, 9], observations, strict=True):
        assert_array_equal(rows, list(table.reset(seed)[0].values()))
    for actions in random_actions(envs, 40):
        observations, rewards, terminated, _, _ = envs.step(actions)
        assert observations in envs.observation_space
        for env, table in enumerate(tables):
            if table.agents:
                seen, paid, *_ = table.step(dict(zip(table.agents, actions[env], strict=True)))
                assert_array_equal(rewards[env], list(paid.values()))
                assert terminated[env] == (not table.agents)
            else:
                seen, _ = table.reset()
            assert_array_equal(observations[env], list(seen.values()))


def test_a_step_limit_truncates_and_the_last_week_terminates():
    for limit, flags in [(3, (False, True)), (None, (True, False))]:
        envs = rl.vector_env("contagion", 2, config={"weeks": 4}, max_episode_steps=limit)
        envs.reset()
        *earlier, last = [envs.step(actions)[2:4] for actions in random_actions(envs, limit or 4)]
        assert not np.any(earlier)
        assert (last[0].all(), last[1].all()) == flags


def seeds_played(envs, seed):
    envs.reset(seed=seed)
    seeds = []
    for actions in random_actions(envs, 6):
        envs.step(actions)
        seeds += [envs.episode(index).config["seed"] for index in range(envs.num_envs)]
    return seeds


def test_episodes_differ_from_one_another_and_follow_from_the_seed():
    envs = rl.vector_env("contagion", 4, max_episode_steps=1, autoreset_mode="SameStep", record=True)
    unseeded = [seeds_played(copy.deepcopy(envs), None) for _ in range(2)]
    first, next_ones, again = (seeds_played(envs, seed) for seed in (3, None, 3))
    assert first[:4] == [3, 4, 5, 6]
    assert first == again
    assert len({*first, *next_ones, *unseeded[0], *unseeded[1]}) == 4 * len(first)


def test_none_in_a_list_of_seeds_carries_on_as_in_gymnasium():
    native, singles = (
        gymnasium.make_vec("spillover.rl:Contagion-v0", 2, mode, variant="fog")
        for mode in ("vector_entry_point", "sync")
    )
    for seed in [[3, 4], [1, None], [None, 9], [None, None]]:
        assert_equal(native.reset(seed=seed), singles.reset(seed=seed))
        for actions in random_actions(native, 25):
            assert_equal(native.step(actions), singles.step(actions))


def test_none_in_the_first_list_of_seeds_is_a_random_seed():
    firsts = [seeds_played(rl.vector_env("contagion", 3, record=True), [1, None, None])[:3] for _ in range(2)]
    assert firsts[0][0] == firsts[1][0] == 1
    assert len({*firsts[0], *firsts[1]}) == 5


@each_mode
def test_split_seats_are_the_seat_axis_laid_flat(mode):
    options = {"seat": [4, 0, 2], "autoreset_mode": mode, "max_episode_steps": 3, "render_mode": "ansi"}
    split, tables = rl.vector_env("contagion", 6, split_seats=True, **options), rl.vector_env("contagion", 2, **options)
    assert split.single_observation_space == single_env("contagion").observation_space
    assert_array_equal(split.reset(seed=[5, 1])[0], tables.reset(seed=[5, 1])[0].reshape(6, -1))
    for actions in random_actions(split, 8):
        (*got, info), (*expected, expected_info) = split.step(actions), tables.step(actions.reshape(2, 3, -1))
        assert got[0] in split.observation_space
        assert_equal(got[:2], [expected[0].reshape(6, -1), expected[1].ravel()])
        assert_equal(got[2:], [flags.repeat(3) for flags in expected[2:]])
        assert info.keys() == expected_info.keys()
        if "final_obs" in info:
            assert_array_equal(info["final_obs"], expected_info["final_obs"].reshape(6, -1))
            assert_array_equal(info["final_info"]["score"], expected_info["final_info"]["score"].ravel())
        assert_array_equal(split.state(), tables.state().repeat(3, axis=0))
    assert split.episode(4).hashes == tables.episode(1).hashes
    assert len(set(split.render())) == 6
    assert split.render()[::3] == tables.render()


def test_what_a_step_returns_is_the_callers_to_keep():
    envs = rl.vector_env("contagion", 2, autoreset_mode="SameStep", max_episode_steps=1)
    envs.reset()
    first, second = random_actions(envs, 2)
    result = envs.step(first)
    kept = copy.deepcopy(result)
    envs.step(second)
    assert_equal(result, kept)


def step_through(envs, actions):
    return [envs.step(each) for each in actions]


def running(game):
    envs = rl.vector_env(game, 4, threads=2, record=True)
    envs.reset(seed=2)
    step_through(envs, random_actions(envs, 2))
    return envs


@each_game
def test_a_pickled_env_carries_on_as_the_original_does(game):
    envs = running(game)
    envs.episode(3)
    twin, actions = pickle.loads(pickle.dumps(envs)), random_actions(envs, 35, seed=1)
    assert_equal(step_through(twin, actions), step_through(envs, actions))
    assert twin.episode(3).hashes == envs.episode(3).hashes


@each_game
def test_single_and_parallel_envs_pickle(game):
    single, parallel = single_env(game), rl.parallel_env(game)
    action = single.action_space.sample()
    for env, actions in [(single, action), (parallel, dict.fromkeys(parallel.possible_agents, action))]:
        env.reset(seed=1)
        twin = pickle.loads(pickle.dumps(env))
        assert_equal(twin.step(actions), env.step(actions))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_threads_that_have_run_survive_a_fork():
    envs, context = running("contagion"), multiprocessing.get_context("fork")
    actions, results = random_actions(envs, 25), context.Queue()
    child = context.Process(target=lambda: results.put(step_through(envs, actions)), daemon=True)
    child.start()
    assert_equal(results.get(timeout=60), step_through(envs, actions))
    child.join(60)
    assert child.exitcode == 0


def test_closing_ends_the_threads():
    before = set(threading.enumerate())
    envs = running("contagion")
    (worker,) = set(threading.enumerate()) - before
    envs.close()
    assert not worker.is_alive()


def test_threads_that_help_one_another_step_every_environment_once():
    alone, shared = (rl.vector_env("contagion", 2003, threads=threads) for threads in (1, 3))
    assert np.array_equal(alone.reset(seed=0)[0], shared.reset(seed=0)[0])
    alone.action_space.seed(0)
    for _ in range(25):
        actions = alone.action_space.sample()
        for expected, found in zip(alone.step(actions)[:4], shared.step(actions)[:4], strict=True):
            assert np.array_equal(expected, found)
