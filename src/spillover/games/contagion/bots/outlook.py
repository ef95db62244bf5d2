"""Pricing an infection where gates leak: by its harm to the whole table, or to one's own region.

A price rests on public reports alone, so any bot can work out what an outlook asks of any region.
"""

from typing import NamedTuple

from spillover.games.contagion import constants as c
from spillover.games.contagion.bots.costs import cheapest_dials, cheapest_gate, estimate_cases
from spillover.games.contagion.constants import MILLION, REGIONS, SLOTS
from spillover.games.contagion.records import Action, Figures, Seen
from spillover.kernels import inlined, kernel

USUAL_CASES = 1000


class Outlook(NamedTuple):
    price: float
    """Of an infection, in credits, with the end far off and the usual number of cases about."""

    falloff: float
    """The price falls with this power of the cases about."""

    neighbour_weight: float
    distant_weight: float
    """How much a case counts among those, in a region that has a road to this one and in a region that has none."""

    half_price_weeks: float
    """With so many weeks left for a case to spread in, its price has halved."""

    last_week_ceiling: float
    ceiling_growth: float
    """The most that a case can cost in the last week, and the factor on that for each week earlier."""

    trust_in_new_cases: float
    """The weight of `confirmedNew` against `confirmed`, in judging how many are infected."""

    import_weight: float
    export_weight: float
    """At a gate: the factors on the price of a case that comes in, and of one that goes out."""

    stubbornness: float
    """Where both ends have set the same gate, it opens its own unless the neighbour has so many times its cases."""


FOR_THE_TABLE = Outlook(
    price=1.74,
    falloff=0.639,
    neighbour_weight=0.242,
    distant_weight=0.0325,
    half_price_weeks=2.09,
    last_week_ceiling=0.0356,
    ceiling_growth=1.35,
    trust_in_new_cases=0.397,
    import_weight=1.19,
    export_weight=0.194,
    stubbornness=0.977,
)
FOR_ITSELF = Outlook(
    price=0.428,
    falloff=0.399,
    neighbour_weight=0.733,
    distant_weight=0.123,
    half_price_weeks=1.31,
    last_week_ceiling=0.0158,
    ceiling_growth=2.49,
    trust_in_new_cases=0.746,
    import_weight=0.725,
    export_weight=0.0257,
    stubbornness=1.07,
)
AMONG_SENTINELS = Outlook(
    price=0.615,
    falloff=0.432,
    neighbour_weight=1.08,
    distant_weight=0.0631,
    half_price_weeks=1.43,
    last_week_ceiling=0.0163,
    ceiling_growth=3.13,
    trust_in_new_cases=0.641,
    import_weight=0.988,
    export_weight=0.0164,
    stubbornness=1.59,
)


@kernel
def case_price(reports: Figures, position: int, weeks_left: int, outlook: Outlook) -> float:
    about = 1 + cases_in(reports, position, outlook)
    for steps in range(1, REGIONS):
        weight = outlook.neighbour_weight if steps % 2 else outlook.distant_weight  # roads lead 1, 3 and 5 steps on
        about += weight * reports.rate[(position + steps) % REGIONS]
    price: float = outlook.price * (USUAL_CASES / about) ** outlook.falloff
    price *= weeks_left / (weeks_left + outlook.half_price_weeks)
    return min(price, outlook.last_week_ceiling * outlook.ceiling_growth**weeks_left)


@inlined
def cases_in(reports: Figures, position: int, outlook: Outlook) -> float:
    return estimate_cases(reports, position, outlook.trust_in_new_cases if reports.confirmed_new[position] else 0.0)


@inlined
def threat_in(reports: Figures, position: int, weeks_left: int, outlook: Outlook) -> float:
    """The price of all the cases that a region could pass on within itself."""
    return case_price(reports, position, weeks_left, outlook) * cases_in(reports, position, outlook)


@inlined
def weeks_after_this(seen: Seen) -> int:
    return max(0, seen.weeks - seen.turn - 1)


@kernel
def follow(seen: Seen, action: Action, outlook: Outlook) -> float:
    """Set the cheapest dials and gates. Returns the threat that the dials answer."""
    price = case_price(seen.reports, seen.place, weeks_after_this(seen), outlook)
    threat = price * cases_in(seen.reports, seen.place, outlook)
    action.lockdown, action.testing = cheapest_dials(threat, 0, 0)
    for slot in range(SLOTS):
        action.gates[slot] = choose_gate(seen, slot, price, outlook)
    return threat


@inlined
def choose_gate(seen: Seen, slot: int, price: float, outlook: Outlook) -> int:
    """One gate serves both ends. If each end left it to the other, the road would be open every second week."""
    own, far, reports = seen.place, c.NEIGHBOUR[seen.place, slot], seen.reports
    own_rate, far_rate, far_gate = reports.rate[own], reports.rate[far], reports.gates[c.FAR_SLOT[slot], far]
    if far_gate == reports.gates[slot, own] and far_rate > outlook.stubbornness * own_rate:
        far_gate = 0
    crossing = (outlook.import_weight * far_rate + outlook.export_weight * own_rate) * c.CROSS_REGION_TRANSMISSION
    return cheapest_gate(seen.leak, slot, far_gate, price * crossing / MILLION)
