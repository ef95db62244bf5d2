"""What the tests of the environments share."""

import gymnasium
import numpy as np

from spillover import rl
from spillover.games import find_game, game_names

GAMES = [name for name in game_names() if find_game(name).part("learning")]
ENCODINGS = [(game, name) for game in GAMES for name in find_game(game).part("learning").encodings]


def single_env(game, **options):
    return gymnasium.make(f"spillover.rl:{game.title()}-v0", **options).unwrapped


def random_actions(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.action_space.sample() for _ in range(steps)]


class Touchy:
    """A policy whose action changes with any bit of the observation. It takes one, or a batch."""

    def __init__(self, limits):
        self.limits = limits

    def __call__(self, observations):
        if observations.ndim > 1:
            return [self(row) for row in observations]
        return np.random.default_rng(observations.view(np.uint32)).integers(self.limits)


def touchy(game, **options):
    return Touchy(rl.vector_env(game, **options).single_action_space.nvec)


def play_out(env, seed):
    """Random play in a parallel environment. Yields the observations and rewards of the reset and of each step."""
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed + number)
    yield env.reset(seed=seed)[0], dict.fromkeys(env.agents, 0.0)
    while env.agents:
        yield env.step({agent: env.action_space(agent).sample() for agent in env.agents})[:2]


def encoded(game, view, **options):
    """The observation that a policy in a seat is given for this view."""
    given = []

    def policy(observation):
        given.append(observation)
        return np.zeros_like(rl.parallel_env(game, **options).action_space("seat_0").nvec)

    rl.as_seat(game, policy, **options)(view)
    return given[0]
