"""The rules divide as doubles, and must give what whole numbers would."""

import numpy as np
import pytest

import spillover
from spillover.games.contagion import constants as c
from spillover.games.contagion.config import FOG, Config
from spillover.games.contagion.constants import MILLION, REGIONS
from spillover.games.contagion.regions import LARGEST_DIVIDEND, load, per_million, scaled
from spillover.kernels import kernel
from spillover.kernels.lanes import store
from spillover.util.validation import limits_of

THICKEST_FOG = {key: limits_of(Config, key)[1] for key in FOG}
LARGEST_OPERAND = 2**22


@kernel
def both_ways(lefts, rights, products, quotients):
    for row in range(len(lefts)):
        store(products, row, scaled(load(lefts, row), load(rights, row)))
        store(quotients, row, per_million(load(lefts, row), load(rights, row)))


def test_no_config_has_an_operand_beyond_the_exact_range():
    """All other operands are shares, or counts of people: a million at most."""
    spread, noise = (1 + THICKEST_FOG[key] / 100 for key in ("transmissionSpread", "outcomeNoise"))
    transmission = max(c.TRANSMISSION) * c.STRAIN_MULTIPLIER / MILLION * spread**2
    cases_implied = c.POPULATION * (1 + THICKEST_FOG["reportNoise"] / 100)
    assert max(transmission, c.SICKNESS_MULTIPLIER * noise, c.OVERLOAD_CAP, cases_implied) < LARGEST_OPERAND
    assert LARGEST_OPERAND**2 < LARGEST_DIVIDEND


def test_a_quotient_that_is_whole_or_only_just_short_of_it_is_rounded_rightly():
    rights = [*range(LARGEST_OPERAND - 1, 2000, -997)]
    rights = [right for right in rights if right % 2 and right % 5]
    pairs = [(left, right) for right in rights for left in (right, 4 * MILLION, 0)]
    pairs += [(3 * MILLION + pow(-right, -1, MILLION), right) for right in rights]  # the product is one short
    pairs += [(pow(-MILLION, -1, right), right) for right in rights]  # the dividend is
    lefts, rights = np.array(pairs * REGIONS, np.int32).T.copy().reshape(2, -1, REGIONS)
    products, quotients = np.zeros((2, *lefts.shape))
    both_ways(lefts, rights, products, quotients)
    assert (products == lefts.astype(int) * rights // MILLION).all()
    assert (quotients == lefts.astype(int) * MILLION // rights).all()


@pytest.mark.parametrize(
    ("changes", "bot", "total"),
    [
        ({"leak": 100, "outbreakDelay": 0}, "idle", -464_714_229),
        ({"leak": 100, "outbreakDelay": 0}, "random", -646_127_962),
        ({"leak": 0}, "sentinel", 342_917_162),
        ({"leak": 100}, "laggard", -476_463_379),
    ],
)
def test_the_most_extreme_games_sum_to_what_whole_numbers_gave(changes, bot, total):
    config = THICKEST_FOG | {"weeks": c.LONGEST_EPISODE} | changes
    assert spillover.simulate("contagion", fill=bot, config=config, seeds=range(3000)).sum() == total
