"""Train Stable-Baselines3's PPO among a game's bots, on the CPU.

    pip install '.[rl]' stable-baselines3
    python train_ppo.py contagion --out agent

The folder gets the model, its learning curve, a replay, and `seat.py`, which puts the agent in a seat:

    spillover play contagion --seat agent/seat.py:agent
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import spillover
from spillover import rl

ENVS, STEPS_PER_ROLLOUT, ROLLOUTS_PER_POINT = 128, 20, 8
CURVE_SEED, TEST_SEED = 2**31, 2**32  # beyond the seeds that training draws

SEAT_FILE = '''"""The trained agent, as a seat."""

from pathlib import Path

from stable_baselines3 import PPO

from spillover import rl

model = PPO.load(Path(__file__).with_name("model.zip"), device="cpu")
agent = rl.as_seat({game!r}, lambda seen: model.predict(seen, deterministic=True)[0], variant={variant!r})
'''


class Adapter(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which restarts an episode in the step that ends it."""

    def __init__(self, game, **options):
        self.envs = rl.vector_env(game, ENVS, autoreset_mode="SameStep", **options)
        super().__init__(ENVS, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self):
        observations, _ = self.envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for env in np.flatnonzero(terminated | truncated):
            infos[env] = {"terminal_observation": info["final_obs"][env], "TimeLimit.truncated": not terminated[env]}
        return observations, rewards, terminated | truncated, infos

    def close(self):
        self.envs.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name, *args, indices=None, **kwargs):
        raise NotImplementedError("The episodes are rows of an array, not objects.")

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]


def evaluate(model, game, episodes, seed, **options):
    """The model's figures in the seat that it trains in, always taking its likeliest action."""

    def policy(observations):
        return model.predict(observations, deterministic=True)[0]

    return rl.evaluate(game, policy, seeds=range(seed, seed + episodes), seat=0, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--variant")
    parser.add_argument("--opponents", help="a bot's name (default: the game's fallback bot)")
    parser.add_argument("--steps", type=int, default=600_000, help="turns to train for (default: %(default)s)")
    parser.add_argument("--episodes", type=int, default=1000, help="of the final test (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("agent"), help="a folder (default: %(default)s)")
    args = parser.parse_args()
    options = {"variant": args.variant, "opponents": args.opponents}
    try:
        envs = VecNormalize(Adapter(args.game, **options), norm_obs=False, gamma=1.0)
    except spillover.InputError as error:
        parser.error(str(error))
    args.out.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)  # the network is too small to gain from more
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=STEPS_PER_ROLLOUT,
        batch_size=640,
        n_epochs=4,
        learning_rate=1e-3,
        gamma=1.0,  # the sum of the rewards is the score
        gae_lambda=0.9,
        ent_coef=0.01,
        seed=args.seed,
        device="cpu",
    )
    started = time.perf_counter(), time.process_time()
    with (args.out / "curve.csv").open("w", newline="") as file:
        curve = csv.writer(file)
        curve.writerow(["steps", "seconds", "cpu_seconds", "score"])
        while model.num_timesteps < args.steps:
            steps = min(ENVS * STEPS_PER_ROLLOUT * ROLLOUTS_PER_POINT, args.steps - model.num_timesteps)
            model.learn(steps, reset_num_timesteps=False)
            score = evaluate(model, args.game, max(1, args.episodes // 5), CURVE_SEED, **options)["mean"]
            seconds, cpu_seconds = time.perf_counter() - started[0], time.process_time() - started[1]
            curve.writerow([model.num_timesteps, round(seconds, 1), round(cpu_seconds, 1), round(score, 2)])
            print(f"{model.num_timesteps:>10,} steps {seconds:>6.0f} s   score {score:,.1f}", flush=True)

    model.save(args.out / "model.zip")
    (args.out / "seat.py").write_text(SEAT_FILE.format(game=args.game, variant=args.variant))
    figures = evaluate(model, args.game, args.episodes, TEST_SEED, **options)
    interval = "" if figures["low"] is None else f" (95%: {figures['low']:,.1f} to {figures['high']:,.1f})"
    print(f"On {args.episodes:,} fresh seeds: {figures['mean']:,.1f}{interval}")
    seat = f"{args.out / 'seat.py'}:agent"
    episode = spillover.play(args.game, [seat], fill=args.opponents, variant=args.variant, seed=TEST_SEED)
    print(f"One of them is in {episode.save(args.out / 'episode.replay')}")


if __name__ == "__main__":
    main()
