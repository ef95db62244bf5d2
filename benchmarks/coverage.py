"""How often a league's 95% intervals of a mean score hold the truth. Each trial draws a league's worth of seeds."""

import numpy as np
from scipy.special import stdtrit

from benchmarks.populations import by_role
from spillover.util.intervals import Sample

SEED_COUNTS = (5, 10, 30, 200)
TRIALS = 4000


def by_seed(game, bot, variant):
    return by_role(game, bot, variant).mean(axis=1)


def populations(chance):
    for game, variant, bots in [
        ("contagion", "standard", ["sentinel", "laggard", "random"]),
        ("contagion", "fog", ["sentinel", "expert"]),
        ("signals", None, ["greedy", "auto"]),
        ("ecos", None, ["steward", "opportunist", "random"]),
    ]:
        for bot in bots:
            yield " ".join(filter(None, [game, variant, bot])), by_seed(game, bot, variant)
    yield "ecos opportunist less steward", by_seed("ecos", "opportunist", None) - by_seed("ecos", "steward", None)
    sound, ruined = (by_seed("contagion", bot, "standard") for bot in ("sentinel", "laggard"))
    for rate in 0.2, 0.05:
        yield f"sentinel, but laggard on {rate:.0%} of seeds", np.where(chance.random(len(sound)) < rate, ruined, sound)


def coverage(values, seeds, chance):
    """Ours, and Student's for comparison, among the trials that have an interval."""
    samples = [sample for sample in map(Sample.of, chance.choice(values, (TRIALS, seeds))) if sample.error]
    truth, student = values.mean(), stdtrit(seeds - 1, 0.975)
    ours = np.mean([low <= truth <= high for _, low, high in map(Sample.interval, samples)])
    return ours, np.mean([abs(sample.mean - truth) <= student * sample.error for sample in samples])


def main():
    chance = np.random.default_rng(0)
    print("Coverage in percent, with plain Student's in brackets.\n")
    print(f"| Scores | {' | '.join(f'{seeds} seeds' for seeds in SEED_COUNTS)} |\n|---{'|--:' * len(SEED_COUNTS)}|")
    for name, values in populations(chance):
        shares = (coverage(values, seeds, chance) for seeds in SEED_COUNTS)
        print(
            f"| {name} | {' | '.join(f'{100 * ours:.1f} ({100 * plain:.1f})' for ours, plain in shares)} |", flush=True
        )
