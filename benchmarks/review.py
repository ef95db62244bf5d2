"""How long a default review of one seat takes, how noisy it is, and whether its regrets add up."""

import time

import numpy as np

import spillover
from spillover.games import find_game

TABLES = [("contagion", "fog", 200), ("contagion", "commons", 0), ("signals", "grid4x4", 30), ("ecos", "standard", 60)]
TIMED_SEEDS, ROLLOUTS_FOR_THE_SUM = 3, 4


def main():
    for game, variant, seeds in TABLES:
        bot = find_game(game).fallback_bot
        episodes = [spillover.play(game, variant=variant, seed=seed) for seed in range(max(seeds, TIMED_SEEDS))]
        spillover.review(episodes[0], rollouts=2)
        started = time.perf_counter()
        rows = [row for episode in episodes[:TIMED_SEEDS] for row in spillover.review(episode)]
        seconds, noise = (time.perf_counter() - started) / TIMED_SEEDS, np.mean([row["error"] for row in rows])
        print(f"{game} {variant}: {seconds:.2f} s a review, with a mean error of {noise:,.3f} a turn", flush=True)
        if seeds:
            reviews = [spillover.review(episode, rollouts=ROLLOUTS_FOR_THE_SUM) for episode in episodes]
            sums = np.array([sum(row["regret"] for row in review) for review in reviews])
            own, best = (spillover.simulate(game, [name], variant=variant)[:, 0] for name in (bot, "expert"))
            a_turn = sums.sum() / sum(map(len, reviews))
            print(f"  {bot} loses {a_turn:,.3f} a turn, so the error is {noise / a_turn:.0%} of that")
            print(f"  its regrets add up to {with_error(sums)}, and its gap to the expert is {with_error(best - own)}")


def with_error(values):
    return f"{values.mean():,.2f} ± {values.std(ddof=1) / np.sqrt(len(values)):,.2f}"
