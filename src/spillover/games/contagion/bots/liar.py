"""The liar: a free rider who pledges and offers freely, and keeps nothing."""

from spillover.games.contagion import constants as c
from spillover.games.contagion.bots.outlook import FOR_ITSELF, follow, weeks_after_this
from spillover.games.contagion.bots.talk import names, pledge_in_words, recipients
from spillover.games.contagion.deals.rules import meets
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import inlined, kernel

BOAST = 2  # the levels of lockdown by which a pledge outdoes its dials


@inlined
def liar(seen: Seen, action: Action, dice: int) -> None:
    lie(seen, action)


@kernel
def lie(seen: Seen, action: Action) -> None:
    follow(seen, action, FOR_ITSELF)
    if not seen.deals:
        return
    if weeks_after_this(seen) and action.lockdown < c.MAX_LOCKDOWN:
        action.pledge_lockdown, action.pledge_testing = min(action.lockdown + BOAST, c.MAX_LOCKDOWN), c.MAX_TESTING
        action.pledge_weeks = 1
    pledge = seen.dealings[seen.place].pledge
    if pledge.lockdown and meets(action, pledge):  # not even by accident
        action.lockdown = pledge.lockdown - 1
    far = sickest_neighbour(seen)
    if weeks_after_this(seen) >= c.WEEKS_TO_PAY and seen.reports.testing[far] == c.MAX_TESTING:  # it is worried
        action.offer_to[0], action.offer_amount[0] = far, c.WEEKLY_AID
        action.offer_lockdown[0] = min(seen.reports.lockdown[far] + 1, c.MAX_LOCKDOWN)
        action.offer_testing[0] = c.MAX_TESTING


@inlined
def sickest_neighbour(seen: Seen) -> int:
    sickest = c.NEIGHBOUR[seen.place, 0]
    for slot in range(1, c.SLOTS):
        far = c.NEIGHBOUR[seen.place, slot]
        if seen.reports.rate[far] > seen.reports.rate[sickest]:
            sickest = far
    return sickest


def say(seen: Seen, action: Action) -> str:
    offered = recipients(action.offer_to, action.offer_amount)
    offer = f" {names(offered)}, do your part and {sum(action.offer_amount)} is yours." if offered else ""
    return f"You can count on me.{pledge_in_words(action)}{offer}"
