"""A policy plays in a seat as it did in training, and an environment's episode is a replay."""

import pickle

import numpy as np
import pytest

import spillover
from spillover import rl
from spillover.games import find_game
from tests.rl.driving import GAMES, Touchy, random_actions, single_env

each_game = pytest.mark.parametrize("game", GAMES)


@each_game
@pytest.mark.parametrize("among", ["fallback bots", pytest.param("every kind of bot", marks=pytest.mark.slow)])
def test_a_policy_in_a_seat_plays_the_episode_that_it_plays_in_the_env(game, among):
    for bot in [find_game(game).fallback_bot] if among == "fallback bots" else find_game(game).bots:
        env = single_env(game, seat=1, opponents=bot)
        policy, terminated = Touchy(env.action_space.nvec), False
        observation, _ = env.reset(seed=5)
        while not terminated:
            observation, _, terminated, _, info = env.step(policy(observation))
        played = spillover.play(game, [bot, pickle.loads(pickle.dumps(rl.as_seat(game, policy)))], fill=bot, seed=5)
        assert info["score"] == played.scores[1]
        assert env.episode().hashes == played.hashes


@each_game
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_each_finished_episode_of_a_vector_env_saves_as_a_replay(game, mode, tmp_path):
    envs = rl.vector_env(game, 2, seat=[2, 0], opponents="random", autoreset_mode=mode, record=True)
    envs.reset(seed=1)
    seeds = []
    for actions in random_actions(envs, 66):
        _, _, terminated, _, info = envs.step(actions)
        actions[:] = 0  # the record must be a copy
        for env in np.flatnonzero(terminated):
            loaded = spillover.load(envs.episode(env).save(tmp_path / "episode.replay"))
            assert loaded.done
            assert [loaded.scores[2], loaded.scores[0]] == info.get("final_info", info)["score"][env].tolist()
            assert [player.name for player in loaded.players[:3]] == ["learner", "random", "learner"]
            seeds.append(loaded.config["seed"])
    assert len(set(seeds)) == len(seeds) >= 4


def test_a_truncated_episode_is_saved_as_stopped(tmp_path):
    envs = rl.vector_env("contagion", max_episode_steps=2, record=True)
    envs.reset()
    for actions in random_actions(envs, 2):
        assert not envs.episode(0).done
        envs.step(actions)
    loaded = spillover.load(envs.episode(0).save(tmp_path / "short.replay"))
    assert (loaded.turn, loaded.results()["reason"], loaded.stop_cause) == (2, "deadline", "max_episode_steps")


def test_recording_keeps_only_the_episodes_under_way():
    envs, sizes = rl.vector_env("contagion", 8, record=True, autoreset_mode="SameStep"), []
    envs.reset(seed=0)
    for _ in range(10):
        for actions in random_actions(envs, 20):
            envs.step(actions)
        sizes.append(len(pickle.dumps(envs)))
    assert sizes[-1] < 1.01 * sizes[0]


def test_opponents_take_their_seats_in_order():
    env = single_env("contagion", seat=2, opponents=["laggard", "random", "sentinel", "laggard", "random"])
    env.reset()
    names = [player.name for player in env.episode().players]
    assert names == ["laggard", "random", "learner", "sentinel", "laggard", "random"]


def test_a_seat_is_named_after_its_policy():
    def cautious(observation):
        return [2, 3, 0, 0, 0]

    played = spillover.play("contagion", [rl.as_seat("contagion", cautious)], config={"weeks": 4})
    assert played.players[0].name == "cautious"
