"""The reciprocator: it cooperates until another region shirks, and then shirks too, but never by more.

To shirk is to make less effort than a cooperator would have made there, on the same reports. An answer looks like
shirking to other reciprocators. Each is smaller than what it answers, so a quarrel dies down once its cause has gone.
"""

import math
from typing import NamedTuple

from spillover.games.contagion.bots.cooperator import cooperate
from spillover.games.contagion.bots.costs import (
    DIALS_COST,
    LOCAL_TRANSMISSION,
    cases_last_week,
    cheapest_dials,
    full_cost,
)
from spillover.games.contagion.bots.outlook import (
    FOR_ITSELF,
    FOR_THE_TABLE,
    Outlook,
    case_price,
    follow,
    threat_in,
    weeks_after_this,
)
from spillover.games.contagion.bots.talk import dials_in_words, pledge_in_words
from spillover.games.contagion.constants import MAX_LOCKDOWN, MAX_TESTING, MILLION, REGION_NAMES, REGIONS
from spillover.games.contagion.deals.records import OPEN
from spillover.games.contagion.records import EARLIER_WEEKS, Action, Figures, Seen
from spillover.kernels import inlined, kernel, table

NOBODY = -1

# By lockdown and testing: the least that it costs to hold transmission so low. Waste is no effort.
_COSTS, _TRANSMISSIONS = DIALS_COST.tolist(), LOCAL_TRANSMISSION.tolist()
_DIALS = [pair for rows in zip(_COSTS, _TRANSMISSIONS, strict=True) for pair in zip(*rows, strict=True)]
EFFORT = table([[min(cost for cost, other in _DIALS if other <= level) for level in row] for row in _TRANSMISSIONS])


class Temper(NamedTuple):
    tolerance: float
    """The shirking that it overlooks, in credits over the weeks that a view shows."""

    answer: float
    """The most that it shirks in answer, as a share of the worst region's shirking."""

    doubt: float
    """Without deals it must guess at a region's cases of last week, and takes only this share of its guess."""


TEMPER = Temper(tolerance=120.0, answer=0.9, doubt=0.75)


@inlined
def reciprocator(seen: Seen, action: Action, dice: int) -> None:
    reciprocate(seen, action, TEMPER, FOR_THE_TABLE, FOR_ITSELF)


@kernel
def reciprocate(seen: Seen, action: Action, temper: Temper, kind: Outlook, selfish: Outlook) -> None:
    shirker, shirking = worst_shirker(seen, temper, kind)
    if shirker == NOBODY:
        cooperate(seen, action, kind)
    else:  # with no new pledge, so that it is free to answer next week
        unanswered = temper.answer * shirking - shirked(seen, seen.place, EARLIER_WEEKS, temper, kind)
        fair = fair_effort_now(seen, seen.place, kind)
        ease_off(seen, action, follow(seen, action, selfish), fair - max(0.0, unanswered))


@kernel
def worst_shirker(seen: Seen, temper: Temper, kind: Outlook) -> tuple[int, float]:
    """Its position, and its shirking."""
    worst, most = NOBODY, temper.tolerance
    for position in range(REGIONS):
        if position != seen.place and not is_forgiven(seen, position, temper, kind):
            shirking = shirked(seen, position, EARLIER_WEEKS, temper, kind)
            if shirking > most:
                worst, most = position, shirking
    return worst, most


@kernel
def ease_off(seen: Seen, action: Action, threat: float, least_effort: float) -> None:
    """Set the cheapest dials that make so much effort, and keep any pledge."""
    pledge, least = seen.dealings[seen.place].pledge, math.inf
    for lockdown in range(pledge.lockdown, MAX_LOCKDOWN + 1):
        for testing in range(pledge.testing, MAX_TESTING + 1):
            cost = full_cost(lockdown, testing, threat)
            if cost < least and EFFORT[lockdown, testing] >= least_effort:
                least, action.lockdown, action.testing = cost, lockdown, testing


@kernel
def shirked(seen: Seen, position: int, weeks: int, temper: Temper, kind: Outlook) -> int:
    """In credits. A week of extra effort makes up for a slack one."""
    total, lockdown, testing = 0, seen.reports.lockdown[position], seen.reports.testing[position]
    if seen.turn and not seen.deals:
        return least_fair_effort_last_week(seen, position, temper.doubt, kind) - EFFORT[lockdown, testing]
    for index in range(min(weeks, seen.turn)):
        reports = seen.earlier[index]
        total += fair_effort(reports, position, weeks_after_this(seen) + 1 + index, kind) - EFFORT[lockdown, testing]
        lockdown, testing = reports.lockdown[position], reports.testing[position]
    return total


@inlined
def fair_effort(reports: Figures, position: int, weeks_left: int, kind: Outlook) -> int:
    return EFFORT[cheapest_dials(threat_in(reports, position, weeks_left, kind), 0, 0)]


@kernel
def fair_effort_now(seen: Seen, position: int, kind: Outlook) -> int:
    return fair_effort(seen.reports, position, weeks_after_this(seen), kind)


@inlined
def least_fair_effort_last_week(seen: Seen, position: int, doubt: float, kind: Outlook) -> int:
    """Without deals a view has no earlier reports. This week's must do."""
    cases = min(seen.reports.rate[position], cases_last_week(seen.reports, position) * MILLION)
    price = case_price(seen.reports, position, weeks_after_this(seen) + 1, kind)
    return EFFORT[cheapest_dials(doubt * price * cases, 0, 0)]


@inlined
def is_forgiven(seen: Seen, position: int, temper: Temper, kind: Outlook) -> bool:
    """It made a fair effort last week; or it has pledged one for this week, and has never broken a pledge."""
    if shirked(seen, position, 1, temper, kind) <= 0:
        return True
    pledge, record = seen.dealings[position].pledge, seen.dealings[position].record
    if pledge.status != OPEN or record.pledges_broken:
        return False
    return EFFORT[pledge.lockdown, pledge.testing] >= fair_effort_now(seen, position, kind)


def say(seen: Seen, action: Action) -> str:
    shirker, _ = worst_shirker(seen, TEMPER, FOR_THE_TABLE)
    dials = dials_in_words(action.lockdown, action.testing)
    if shirker == NOBODY:
        return f"I do my part while you do yours: {dials}.{pledge_in_words(action)}"
    if EFFORT[action.lockdown, action.testing] < fair_effort_now(seen, seen.place, FOR_THE_TABLE):
        return f"{REGION_NAMES[shirker]} has not done its part, so I look after myself: {dials}."
    return f"{REGION_NAMES[shirker]}, you have done less than your part. I still do mine: join me."
