"""How wide the intervals of the normalised and overall scores are, and how often they hold the truth.

Each trial draws the anchors' seeds as well as a league's, since the anchors have an error of their own.
"""

from collections import defaultdict

import numpy as np

from benchmarks.populations import SIMPLE_PLAYERS, by_role
from spillover.games import find_game
from spillover.league.run.references import ANCHOR_EPISODES
from spillover.league.standings.normalise import Anchors, Scale
from spillover.util.intervals import Sample, Series

SEED_COUNTS = (5, 10, 30, 200, 2000)
WIDTH_AT = 10
TRIALS, OVERALL_TRIALS = 2000, 500
SUITE = {"contagion": "fog", "signals": None, "ecos": None}
PLAYERS = {
    "contagion": ["sentinel", "expert", "blind", *SIMPLE_PLAYERS],
    "signals": ["greedy", "expert", "blind", "auto", "random"],
    "ecos": ["steward", "expert", "blind", "opportunist", "random"],
}


class Population:
    """A player's scores and the anchors', on the same seeds."""

    def __init__(self, game, player):
        rules, variant = find_game(game), SUITE[game]
        self.scores = by_role(game, player or rules.fallback_bot, variant)
        anchors = [by_role(game, bot, variant) for bot in (rules.fallback_bot, "expert")]
        self.anchors = np.array(anchors)[:, : len(self.scores)]
        self.anchor_seeds = ANCHOR_EPISODES // (1 if rules.shared_score else rules.seats)

    def whole(self, measure):
        """The figure from every seed."""
        return measure(Scale(Anchors(self.anchors), self.anchors), self.scores).values.mean()

    def trial(self, measure, chance):
        """By the number of seeds. As in a league, the expert plays no more of them than it has of its own."""
        anchors = Anchors(self.anchors[:, chance.integers(len(self.scores), size=self.anchor_seeds)])
        for count in SEED_COUNTS:
            seeds = chance.integers(len(self.scores), size=count)
            controls = self.anchors[:, seeds]
            controls[1, self.anchor_seeds :] = np.nan
            yield measure(Scale(anchors, controls), self.scores[seeds])

    def plain_half_width(self, measure, chance):
        """With the luck left in, and the anchors' error left out."""
        values = measure(Scale(Anchors(self.anchors), self.anchors * np.nan), self.scores).values
        return np.mean([half_width(Sample.of(drawn)) for drawn in chance.choice(values, (TRIALS, WIDTH_AT))])


def half_width(sample):
    _, low, high = sample.interval()
    return (high - low) / 2


def line(name, measure, populations, trials, chance):
    truth, samples = np.mean([each.whole(measure) for each in populations]), defaultdict(list)
    for _ in range(trials):
        for count, *by_game in zip(SEED_COUNTS, *(each.trial(measure, chance) for each in populations), strict=True):
            samples[count].append(Series.mean_of(by_game).sample())
    plain = np.linalg.norm([each.plain_half_width(measure, chance) for each in populations]) / len(populations)
    widths = [plain, np.mean([*map(half_width, samples[WIDTH_AT])])]
    held = (np.mean([low <= truth <= high for _, low, high in map(Sample.interval, samples[n])]) for n in SEED_COUNTS)
    cells = [name, f"{round(truth)}", *(f"{width:.1f}" for width in widths), *(f"{100 * share:.1f}" for share in held)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    chance = np.random.default_rng(0)
    print(f"Half-widths at {WIDTH_AT} seeds, then coverage in percent by the number of seeds.\n")
    headings = ["Score", "Luck left in", "Taken out", *(f"{count:,}" for count in SEED_COUNTS)]
    print(f"| Player | {' | '.join(headings)} |\n|---{'|--:' * len(headings)}|")
    for game, players in PLAYERS.items():
        for player in players:
            line(f"{SUITE[game] or game} {player}", Scale.normalised, [Population(game, player)], TRIALS, chance)
    for player in None, "expert", "blind":
        populations = [Population(game, player) for game in SUITE]
        line(f"overall {player or 'fallback'}", Scale.bounded, populations, OVERALL_TRIALS, chance)
