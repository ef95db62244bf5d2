"""The expert: it puts a price on an infection, and buys every measure that prevents one for less."""

import math
from typing import NamedTuple

from spillover.games.contagion import constants as c
from spillover.games.contagion.bots.costs import cheapest_dials, cheapest_gate, estimate_cases
from spillover.games.contagion.bots.outlook import AMONG_SENTINELS, follow
from spillover.games.contagion.constants import MILLION, SLOTS
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import inlined, kernel, u64


class Tuning(NamedTuple):
    first_case_price: float
    """In credits, with the end far off. Later cases cost less, by the square root of all the cases about."""

    neighbour_weight: float
    """How much a neighbour's case counts among those."""

    half_price_weeks: float
    """With so many weeks left for a case to spread in, its price has halved."""

    last_week_ceiling: float
    """The most that a case can cost in the last week. For each week earlier it doubles, as cases left alone do."""

    trust_in_new_cases: float
    """The weight of `confirmedNew` against `confirmed`, in judging how many are infected."""


TUNING = Tuning(
    first_case_price=31.288,
    neighbour_weight=0.41,
    half_price_weeks=3.971,
    last_week_ceiling=0.015,
    trust_in_new_cases=0.796,
)


@inlined
def expert(seen: Seen, action: Action, dice: int) -> None:
    """Inlined, so that `dice` goes no further and no table pays for throwing them."""
    if seen.leak < c.HIGH_LEAK:
        choose_by_price(seen, action, TUNING)
    else:
        follow(seen, action, AMONG_SENTINELS)


@kernel
def choose_by_price(seen: Seen, action: Action, tuning: Tuning) -> None:
    place = u64(seen.place)
    own_cases = estimate_cases(seen.reports, place, tuning.trust_in_new_cases if seen.turn else 0.0)
    cases_about = 1 + own_cases
    for slot in range(SLOTS):
        cases_about += tuning.neighbour_weight * seen.reports.rate[u64(c.NEIGHBOUR[place, slot])]
    weeks_left = max(0, seen.weeks - seen.turn - 1)
    price = tuning.first_case_price / math.sqrt(cases_about) * weeks_left / (weeks_left + tuning.half_price_weeks)
    price = min(price, tuning.last_week_ceiling * 2.0**weeks_left)
    action.lockdown, action.testing = cheapest_dials(price * own_cases, 0, 0)
    for slot in range(SLOTS):
        far = u64(c.NEIGHBOUR[place, slot])
        threat = price * seen.reports.rate[far] * c.CROSS_REGION_TRANSMISSION / MILLION
        action.gates[slot] = cheapest_gate(seen.leak, slot, seen.reports.gates[c.FAR_SLOT[slot], far], threat)
