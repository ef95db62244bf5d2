"""How long a grade takes, and whether the reward is sound: the order of the bots, and play that follows it."""

import copy
import json
import time
from random import Random

import numpy as np

import spillover
from spillover.games import find_game
from spillover.util.intervals import mean_with_interval
from tests.support.model_server import view_in

# The variant, positions to grade, and episodes to play by the best of some random replies.
GAMES = {"contagion": ("fog", 300, 30), "signals": ("grid4x4", 150, 20), "ecos": ("standard", 60, 20)}
CANDIDATES, TIMED, OWN_EPISODES = 16, 20, 6


def random_reply(game, messages, chance):
    return json.dumps(spillover.bot(game.name, "random", seed=chance.randrange(2**31))(view_in(messages)))


def milliseconds_to_grade(game, rows):
    """Each for the first time. Later replies to the same position take under half as long."""
    replies = [random_reply(game, row["prompt"], Random(number)) for number, row in enumerate(rows)]
    spillover.grade(rows[0]["position"], replies[0])
    started = time.process_time()
    for row, reply in zip(rows[1:], replies[1:], strict=True):
        spillover.grade(row["position"], reply)
    return 1000 * (time.process_time() - started) / (len(rows) - 1)


def best_of_random_replies(game, variant, seed):
    env, chance = spillover.text_env(game.name, variant=variant), Random(seed)
    (messages, _), done = env.reset(seed=seed), False
    while not done:
        twins = [copy.copy(env) for _ in range(CANDIDATES)]
        outcomes = [(twin.step(random_reply(game, messages, chance)), twin) for twin in twins]
        (messages, _, done, _, info), env = max(outcomes, key=lambda outcome: outcome[0][1])
    return info["score"]


def return_of(game, variant, player, seed):
    env = spillover.text_env(game.name, variant=variant)
    (messages, _), done, total = env.reset(seed=seed), False, 0
    while not done:
        messages, reward, done, _, _ = env.step(json.dumps(player(view_in(messages))))
        total += reward
    return total


def main():
    for name, (variant, count, episodes) in GAMES.items():
        game, rows = find_game(name), list(spillover.positions(name, count, variant=variant))
        print(f"{name} {variant}: a grade takes {milliseconds_to_grade(game, rows[:TIMED]):.1f} ms of CPU time")
        for bot in (bot for bot, each in game.bots.items() if not each.large):
            player = spillover.bot(name, bot)
            grade = np.mean(
                [spillover.grade(row["position"], json.dumps(player(view_in(row["prompt"])))) for row in rows]
            )
            total = np.mean([return_of(game, variant, player, seed) for seed in range(OWN_EPISODES)])
            score = spillover.simulate(name, [bot], variant=variant, seeds=range(300))[:, 0].mean()
            print(f"  {bot:<12} mean grade {grade:+.4f}, return {total:+.3f}, mean score {score:,.2f}", flush=True)
        best = np.array([best_of_random_replies(game, variant, seed) for seed in range(episodes)])
        usual = spillover.simulate(name, variant=variant, seeds=range(episodes))[:, 0]
        print(f"  the best of {CANDIDATES} at random makes {best.mean():,.2f}, the fallback {usual.mean():,.2f}")
        print(
            "  its lead on {} seeds: {:,.2f} ({:,.2f} to {:,.2f})".format(episodes, *mean_with_interval(best - usual))
        )
    rows = list(spillover.positions("contagion", TIMED, variant="commons"))
    print(f"contagion commons: a grade takes {milliseconds_to_grade(find_game('contagion'), rows):.1f} ms of CPU time")
