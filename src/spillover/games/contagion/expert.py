"""The expert: it puts a price on an infection, and buys every measure that prevents one for less."""

import math
from typing import NamedTuple

from spillover.games.contagion import constants as c
from spillover.games.contagion.constants import MILLION, SLOTS
from spillover.games.contagion.records import Action, Report, Seen
from spillover.games.contagion.rules import LOCAL_TRANSMISSION, TRAFFIC
from spillover.kernels import inlined, kernel, table, u64

LOCKDOWN_COST = table([c.WEEKLY_GDP * (MILLION - output) // MILLION for output in c.LOCKDOWN_OUTPUT])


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
    choose_by_price(seen, action, TUNING)


@kernel
def choose_by_price(seen: Seen, action: Action, tuning: Tuning) -> None:
    place = u64(seen.place)
    own_cases = estimate_cases(seen.reports[place], tuning.trust_in_new_cases if seen.turn else 0.0)
    cases_about = 1 + own_cases
    for slot in range(SLOTS):
        cases_about += tuning.neighbour_weight * seen.reports[u64(c.NEIGHBOUR[place, slot])].rate
    weeks_left = max(0, seen.weeks - seen.turn - 1)
    price = tuning.first_case_price / math.sqrt(cases_about) * weeks_left / (weeks_left + tuning.half_price_weeks)
    price = min(price, tuning.last_week_ceiling * 2.0**weeks_left)
    set_cheapest_dials(action, price * own_cases)
    for slot in range(SLOTS):
        far = seen.reports[u64(c.NEIGHBOUR[place, slot])]
        threat = price * far.rate * c.CROSS_REGION_TRANSMISSION / MILLION
        action.gates[slot] = cheapest_gate(slot, far.gates[c.FAR_SLOT[slot]], threat)


@inlined
def estimate_cases(report: Report, trust_in_new_cases: float) -> float:
    """New cases are a second opinion, and one that runs high just where the disease spreads faster than it should."""
    transmission = LOCAL_TRANSMISSION[0, u64(report.lockdown), u64(report.testing)]
    cases_last_week = report.confirmed_new * MILLION / c.DETECTION[u64(report.testing)] / transmission
    implied = cases_last_week * (MILLION - c.RESOLVE_RATE + transmission)
    return report.rate + trust_in_new_cases * (implied - report.rate)


@inlined
def set_cheapest_dials(action: Action, threat: float) -> None:
    """`threat` is the price of all the cases that could be passed on."""
    least = math.inf
    for lockdown in range(c.MAX_LOCKDOWN + 1):
        for testing in range(c.MAX_TESTING + 1):
            harm = threat * (LOCAL_TRANSMISSION[0, lockdown, testing] / MILLION)
            cost = LOCKDOWN_COST[lockdown] + c.TESTING_COST[testing] + harm
            if cost < least:
                least, action.lockdown, action.testing = cost, lockdown, testing


@inlined
def cheapest_gate(slot: int, far_gate: int, threat: float) -> int:
    """A neighbour is expected to keep its gate, and nothing is gained by matching it."""
    least, cheapest = math.inf, 0
    for gate in range(c.MAX_GATE + 1):
        cost = c.OWN_GATE_COST[gate] + threat * (TRAFFIC[slot, u64(max(gate, far_gate))] / MILLION)
        if cost < least:
            least, cheapest = cost, gate
    return cheapest
