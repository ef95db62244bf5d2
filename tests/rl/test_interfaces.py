"""The environments keep to the interfaces that trainers expect."""

import copy
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test, state_test
from pettingzoo.utils import parallel_to_aec

import spillover
from spillover import rl
from spillover.games import find_game
from tests.rl.driving import GAMES, play_out, random_actions, single_env

each_game = pytest.mark.parametrize("game", GAMES)


@each_game
def test_pettingzoo_accepts_the_parallel_env(game):
    rl.parallel_env(game).reset()  # compiling is not what the checkers are asked about
    with warnings.catch_warnings(action="error"):
        parallel_api_test(rl.parallel_env(game))
        parallel_seed_test(lambda: rl.parallel_env(game))


@each_game
def test_pettingzoo_accepts_the_state(game):
    env = rl.parallel_env(game)
    env.reset()
    env.state()
    with warnings.catch_warnings(action="error"):
        state_test(parallel_to_aec(env), rl.parallel_env(game))


@each_game
def test_gymnasium_accepts_the_single_env(game):
    single_env(game, render_mode="ansi").reset()
    with warnings.catch_warnings(action="error", category=UserWarning):
        check_env(single_env(game))


@each_game
def test_all_seats_share_their_spaces(game):
    env, single = rl.parallel_env(game), single_env(game)
    assert len(env.possible_agents) == find_game(game).seats
    for agent in env.possible_agents:
        assert env.observation_space(agent) == single.observation_space
        assert env.action_space(agent) == single.action_space


@each_game
def test_rewards_sum_to_the_final_score(game):
    env = rl.parallel_env(game)
    returns = np.sum([list(rewards.values()) for _, rewards in play_out(env, 3)], axis=0)
    assert returns * find_game(game).part("learning").reward_unit == pytest.approx(env.episode().results()["scores"])


@each_game
def test_pictures_keep_their_size_and_follow_the_game(game):
    env = rl.parallel_env(game, render_mode="rgb_array", max_episode_steps=3)
    frames = np.array([env.render() for _ in play_out(env, 1)])
    assert (frames.dtype, frames.ndim, frames.shape[-1]) == (np.uint8, 4, 3)
    assert len({frame.tobytes() for frame in frames}) == len(frames)


@each_game
def test_text_describes_the_first_learners_view(game):
    env = rl.parallel_env(game, seat=[1, 0], render_mode="ansi", max_episode_steps=3)
    for _ in play_out(env, 1):
        assert env.render() == find_game(game).briefing.describe(env.episode().view(1))


def test_make_vec_gives_the_native_vector_env_which_gymnasiums_wrappers_take():
    envs = gymnasium.make_vec("spillover.rl:Contagion-v0", 3, variant="sprint", opponents="laggard", record=True)
    assert type(envs) is type(rl.vector_env("contagion"))
    wrappers = gymnasium.wrappers.vector
    wrapped = wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(envs))
    wrapped.reset(seed=0)
    *_, info = [wrapped.step(actions) for actions in random_actions(envs, 12)][-1]
    assert info["episode"]["l"].tolist() == [12] * 3
    assert info["episode"]["r"] * 1000 == pytest.approx([envs.episode(index).scores[0] for index in range(3)])


@pytest.mark.parametrize(("mode", "steps"), [("NextStep", 25), ("SameStep", 24)])
def test_gymnasiums_wrappers_take_each_learning_seat_as_an_environment(mode, steps):
    options = {"seat": "all", "split_seats": True, "autoreset_mode": mode, "record": True}
    envs = gymnasium.make_vec("spillover.rl:Contagion-v0", 12, variant="sprint", **options)
    plain, wrappers = copy.deepcopy(envs), gymnasium.wrappers.vector
    wrapped = wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(envs))
    wrapped.reset(seed=0)
    plain.reset(seed=0)
    for actions in random_actions(envs, steps):  # to the end of the second episode
        _, rewards, _, _, info = wrapped.step(actions)
        assert rewards * wrapped.return_rms.var**0.5 == pytest.approx(plain.step(actions)[1])
    assert wrapped.return_rms.count == pytest.approx(12 * 24, abs=0.01)
    assert info["episode"]["l"].tolist() == [12] * 12
    assert info["episode"]["r"] * 1000 == pytest.approx([*envs.episode(0).scores, *envs.episode(6).scores])


def test_a_seed_gives_the_episode_of_that_seed():
    env = single_env("contagion")
    env.reset(seed=np.int64(7))
    assert env.episode().config == spillover.Episode("contagion", seed=7).config


def test_a_seed_in_the_config_serves_the_first_episode_only():
    env, seeds = single_env("contagion", config={"seed": 7}), []
    for _ in range(2):
        env.reset()
        seeds.append(env.episode().config["seed"])
    assert seeds[0] == 7 != seeds[1]


@pytest.mark.parametrize("package", ["gymnasium", "pettingzoo"])
def test_a_missing_package_gives_an_install_hint(package):
    code = f"import sys; sys.modules[{package!r}] = None; import spillover.rl"
    failure = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"need {package}. Install the extra `rl`: pip install 'spillover[rl]'" in failure
