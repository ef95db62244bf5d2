"""How long a grade takes, and whether the reward is sound: the order of the bots, and play that follows it."""

import copy
import json
import time
from random import Random

import numpy as np

import spillover
from spillover.games import find_game
from spillover.testing.replies import sound_value
from tests.support.model_server import view_in

# The variant, positions to grade, and episodes to play by the best of some random replies.
GAMES = {"contagion": ("fog", 150, 12), "signals": ("grid4x4", 60, 3), "ecos": ("standard", 45, 3)}
CANDIDATES, TIMED = 16, 20


def random_reply(game, messages, chance):
    return json.dumps(sound_value(game.briefing.reply_schema(view_in(messages)), chance) | {"say": "", "notes": ""})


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


def main():
    for name, (variant, count, episodes) in GAMES.items():
        game, rows = find_game(name), list(spillover.positions(name, count, variant=variant))
        print(f"{name} {variant}: a grade takes {milliseconds_to_grade(game, rows[:TIMED]):.1f} ms of CPU time")
        for bot in (bot for bot, each in game.bots.items() if not each.large):
            player = spillover.bot(name, bot)
            grades = [spillover.grade(row["position"], json.dumps(player(view_in(row["prompt"])))) for row in rows]
            score = spillover.simulate(name, [bot], variant=variant, seeds=range(300))[:, 0].mean()
            print(f"  {bot:<12} mean grade {np.mean(grades):+.4f}, mean score {score:,.2f}", flush=True)
        best = np.mean([best_of_random_replies(game, variant, seed) for seed in range(episodes)])
        usual = spillover.simulate(name, variant=variant, seeds=range(episodes))[:, 0].mean()
        print(f"  the best of {CANDIDATES} at random makes {best:,.2f} on {episodes} seeds, the fallback {usual:,.2f}")
    rows = list(spillover.positions("contagion", TIMED, variant="commons"))
    print(f"contagion commons: a grade takes {milliseconds_to_grade(find_game('contagion'), rows):.1f} ms of CPU time")
