"""How strong the dilemma in contagion's `commons` is, and what its deals are worth, on seeds that no search used."""

from functools import cache

import spillover
from benchmarks.experts import shown

SEEDS = range(1_000_000, 1_004_000)
BOTS = ("cooperator", "freerider", "reciprocator", "mercenary", "patron", "liar")


@cache
def scores(one, others):
    """Episodes by seats. The first seat will do, because the seed deals the regions and the map is symmetric."""
    return spillover.simulate("contagion", [one], fill=others, variant="commons", seeds=SEEDS)


def own(one, others):
    return scores(one, others)[:, 0]


def rest(one, others):
    return scores(one, others)[:, 1:].sum(axis=1)


def six(bot):
    return scores(bot, bot).mean(axis=1)


def comparisons():
    """Each is a label, and the scores by seed with a change and without it."""
    yield "Six free riders, against six cooperators", six("freerider"), six("cooperator")
    yield "Six reciprocators, against six cooperators", six("reciprocator"), six("cooperator")
    for one, usual, others in [
        ("freerider", "cooperator", "cooperator"),
        ("freerider", "reciprocator", "reciprocator"),
        ("liar", "reciprocator", "reciprocator"),
        ("freerider", "expert", "cooperator"),
        ("freerider", "expert", "freerider"),
        ("patron", "freerider", "mercenary"),
    ]:
        yield f"{one} for {usual}, among five {others}", own(one, others), own(usual, others)
        yield "  those five together", rest(one, others), rest(usual, others)


def main():
    print(f"Means over {len(SEEDS):,} seeds from {SEEDS.start:,}, and paired changes with 95% intervals.")
    for label, changed, usual in comparisons():
        share = changed.mean() / usual.mean() - 1
        print(f"  {label:<54}{changed.mean():>8,.0f}{usual.mean():>8,.0f}{shown(changed - usual):>20}{share:>+8.1%}")
    print(f"  {'One, among five':<16}" + "".join(f"{others:>14}" for others in BOTS))
    for one in (*BOTS, "expert"):
        print(f"  {one:<16}" + "".join(f"{own(one, others).mean():>14,.0f}" for others in BOTS), flush=True)
