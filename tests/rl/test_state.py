"""A central critic's state holds every seat's observation, and what the game hides."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from spillover import InputError, rl
from spillover.episode import match_of
from spillover.learning import magnitude
from tests.rl.driving import GAMES, encoded, play_out, random_actions


@pytest.mark.parametrize("game", GAMES)
def test_it_has_the_observation_of_every_seat_whoever_plays_it(game):
    env = rl.parallel_env(game, seat=[1], max_episode_steps=2)
    for _ in play_out(env, 3):
        episode, state = env.episode(), env.state()
        assert state in env.state_space
        for seat, row in enumerate(state.reshape(episode.seats, -1)):
            observation = encoded(game, episode.view(seat))
            assert_array_equal(row[: len(observation)], observation)


def test_contagions_has_the_truth_behind_the_fog():
    env = rl.parallel_env("contagion", variant="fog")
    for _ in play_out(env, 2):
        state, rows = match_of(env.episode()).state, env.state().reshape(6, -1)[:, 75:]
        for position, row in zip(state.position, rows, strict=True):
            has_outbreak = position == state.outbreak
            expected = [
                state.susceptible[position] / 1e6,
                magnitude(state.infected[position], 20),
                magnitude(state.new_infections[position], 20),
                state.luck.transmission[position] / 1e6 - 1,
                (state.strain_week - state.tick) / 40,
                has_outbreak * magnitude(state.outbreak_size, 20),
                has_outbreak * (state.outbreak_week - state.tick) / 40,
            ]
            assert_allclose(row, expected, rtol=1e-5)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_envs_goes_with_the_observations_that_it_returned(mode):
    envs = rl.vector_env("contagion", 5, seat="all", threads=3, autoreset_mode=mode, max_episode_steps=2)
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        envs.state()
    envs.reset(seed=0)
    table = rl.parallel_env("contagion")
    table.reset(seed=4)
    assert envs.single_state_space == table.state_space
    assert_array_equal(envs.state()[4], table.state())
    for actions in random_actions(envs, 6):
        observations, state = envs.step(actions)[0], envs.state()
        assert state in envs.state_space
        assert_array_equal(state.reshape(5, 6, -1)[..., :75], observations)
        assert not np.shares_memory(state, envs.state())
