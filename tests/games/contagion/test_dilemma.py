"""What makes `commons` worth measuring players in, on the benchmark's 4,000 seeds."""

import pytest

from benchmarks.commons import BOTS, own, rest, six


def test_a_selfish_table_does_much_worse_than_a_cooperating_one():
    assert six("freerider").mean() <= 0.85 * six("cooperator").mean()


def test_one_free_rider_gains_and_costs_the_others_twice_as_much():
    gain = (own("freerider", "cooperator") - own("cooperator", "cooperator")).mean()
    assert gain >= 0.08 * own("cooperator", "cooperator").mean()
    assert (rest("cooperator", "cooperator") - rest("freerider", "cooperator")).mean() >= 2 * gain


@pytest.mark.parametrize("cheat", ["freerider", "liar"])
def test_cheating_does_not_pay_among_reciprocators(cheat):
    assert own(cheat, "reciprocator").mean() < own("reciprocator", "reciprocator").mean()


@pytest.mark.parametrize("others", ["cooperator", "freerider"])
def test_the_free_rider_is_no_weaker_than_the_expert(others):
    assert own("freerider", others).mean() >= 0.99 * own("expert", others).mean()


def test_reciprocators_do_as_well_as_cooperators():
    assert six("reciprocator").mean() == pytest.approx(six("cooperator").mean(), rel=0.03)


def test_deals_pay_a_patron_and_cost_its_mercenaries_nothing():
    assert own("patron", "mercenary").mean() >= 1.02 * own("freerider", "mercenary").mean()
    assert rest("patron", "mercenary").mean() >= rest("freerider", "mercenary").mean()


def test_among_sentinels_the_expert_is_within_one_percent_of_the_best_bot():
    assert own("expert", "sentinel").mean() >= 0.99 * max(own(bot, "sentinel").mean() for bot in BOTS)
    assert own("expert", "sentinel").mean() > own("blind", "sentinel").mean() > own("sentinel", "sentinel").mean()
