"""The patron: it is selfish, but buys its neighbours' effort where that pays, and pays what it owes."""

from typing import NamedTuple

from spillover.games.contagion import constants as c
from spillover.games.contagion.bots.costs import LOCAL_TRANSMISSION, cheapest_dials, full_cost
from spillover.games.contagion.bots.outlook import (
    FOR_ITSELF,
    Outlook,
    case_price,
    cases_in,
    follow,
    threat_in,
    weeks_after_this,
)
from spillover.games.contagion.bots.talk import dials_in_words, names, recipients
from spillover.games.contagion.constants import MILLION, REGIONS, SLOTS
from spillover.games.contagion.deals.records import SeenDealings
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import i64, inlined, kernel


class Bargaining(NamedTuple):
    worth: float
    """Of a case prevented at the end of a main road, against one prevented at home."""

    back_road_share: float
    """How much of that is left on the back road."""

    half_worth_weeks: float
    """With so many weeks left for the case to travel in, its worth has halved."""

    threat_growth: float
    """The factor by which a neighbour's own threat is expected to grow in a week."""

    markup: float
    tip: float
    """An offer is the neighbour's expected loss times the one, plus the other."""

    least_gain: float
    """In credits. For less it makes no offer."""


BARGAINING = Bargaining(
    worth=0.832,
    back_road_share=0.736,
    half_worth_weeks=3.23,
    threat_growth=1.07,
    markup=0.613,
    tip=1.44,
    least_gain=5.35,
)


@inlined
def patron(seen: Seen, action: Action, dice: int) -> None:
    buy_effort(seen, action, BARGAINING, FOR_ITSELF)


@kernel
def buy_effort(seen: Seen, action: Action, bargaining: Bargaining, outlook: Outlook) -> None:
    follow(seen, action, outlook)
    if not seen.deals:
        return
    ledger = seen.reports.gdp[seen.place] - pay_debts(seen, action)
    if weeks_after_this(seen) >= c.WEEKS_TO_PAY:
        budget = min(c.WEEKLY_AID, ledger)
        for slot in range(SLOTS):
            budget -= make_best_offer(seen, action, slot, budget, bargaining, outlook)


@inlined
def pay_debts(seen: Seen, action: Action) -> int:
    """Returns their sum."""
    owes, transfers, total = seen.dealings[seen.place].owes, 0, 0
    for position in range(REGIONS):
        if owes[position] > 0 and transfers < c.TRANSFERS:
            action.aid_to[transfers], action.aid_amount[transfers] = position, owes[position]
            transfers, total = transfers + 1, total + owes[position]
    return total


@inlined
def make_best_offer(
    seen: Seen, action: Action, slot: int, budget: int, bargaining: Bargaining, outlook: Outlook
) -> int:
    """To the neighbour on one road. Returns the amount, which is 0 for none."""
    far, weeks_left = c.NEIGHBOUR[seen.place, slot], weeks_after_this(seen) - 1
    threat = bargaining.threat_growth * threat_in(seen.reports, far, weeks_left, outlook)
    least_lockdown, least_testing = dials_for_nothing(seen.dealings[far])
    usual = cheapest_dials(threat, least_lockdown, least_testing)
    worth = case_price(seen.reports, seen.place, weeks_left, outlook) * cases_in(seen.reports, far, outlook)
    worth *= bargaining.worth * weeks_left / (weeks_left + bargaining.half_worth_weeks)
    worth *= bargaining.back_road_share if c.MOBILITY[slot] < c.MOBILITY[0] else 1.0
    most = bargaining.least_gain
    for lockdown in range(least_lockdown, c.MAX_LOCKDOWN + 1):
        for testing in range(least_testing, c.MAX_TESTING + 1):
            loss = full_cost(lockdown, testing, threat) - full_cost(usual[0], usual[1], threat)
            amount = 1 + i64(bargaining.markup * loss + bargaining.tip)
            prevented = (LOCAL_TRANSMISSION[usual[0], usual[1]] - LOCAL_TRANSMISSION[lockdown, testing]) / MILLION
            if amount <= budget and worth * prevented - amount > most:
                most = worth * prevented - amount
                action.offer_to[slot], action.offer_amount[slot] = far, amount
                action.offer_lockdown[slot], action.offer_testing[slot] = lockdown, testing
    return action.offer_amount[slot]


@inlined
def dials_for_nothing(neighbour: SeenDealings) -> tuple[int, int]:
    """A neighbour is taken to be as selfish as the patron, but to go on with what it has honestly pledged."""
    trusted = neighbour.record.pledges_broken == 0
    return neighbour.pledge.lockdown * trusted, neighbour.pledge.testing * trusted


def say(seen: Seen, action: Action) -> str:
    sentences = []
    if paid := recipients(action.aid_to, action.aid_amount):
        sentences.append(f"I pay {names(paid)}, as promised.")
    if offered := recipients(action.offer_to, action.offer_amount):
        sentences.append(f"I offer {names(offered)} {sum(action.offer_amount)} in all for more effort next week.")
    return " ".join(sentences) or f"I run {dials_in_words(action.lockdown, action.testing)}, and buy nothing this week."
