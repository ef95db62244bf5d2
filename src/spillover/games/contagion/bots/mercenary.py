"""The mercenary: it is selfish, but takes an offer that pays, from anyone who has never defaulted."""

import math

from spillover.games.contagion.bots.costs import full_cost
from spillover.games.contagion.bots.outlook import FOR_ITSELF, Outlook, follow
from spillover.games.contagion.bots.talk import dials_in_words, names
from spillover.games.contagion.constants import MAX_LOCKDOWN, MAX_TESTING, OFFERS, REGIONS
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import inlined, kernel


@inlined
def mercenary(seen: Seen, action: Action, dice: int) -> None:
    sell_effort(seen, action, FOR_ITSELF)


@kernel
def sell_effort(seen: Seen, action: Action, outlook: Outlook) -> None:
    threat, least = follow(seen, action, outlook), math.inf
    if not earnings(seen, MAX_LOCKDOWN, MAX_TESTING):
        return
    for lockdown in range(MAX_LOCKDOWN + 1):
        for testing in range(MAX_TESTING + 1):
            cost = full_cost(lockdown, testing, threat) - earnings(seen, lockdown, testing)
            if cost < least:
                least, action.lockdown, action.testing = cost, lockdown, testing


@kernel
def earnings(seen: Seen, lockdown: int, testing: int) -> int:
    total = 0
    for payer in range(REGIONS):
        total += earnings_from(seen, payer, lockdown, testing)
    return total


@inlined
def earnings_from(seen: Seen, payer: int, lockdown: int, testing: int) -> int:
    """What these dials would earn of a region's offer, if its word is good."""
    dealings = seen.dealings[payer]
    for index in range(0 if dealings.record.offers_defaulted else OFFERS):
        offer = dealings.offers[index]
        if offer.to == seen.place and lockdown >= offer.lockdown and testing >= offer.testing:
            return offer.amount
    return 0


def say(seen: Seen, action: Action) -> str:
    dials = dials_in_words(action.lockdown, action.testing)
    if payers := [payer for payer in range(REGIONS) if earnings_from(seen, payer, action.lockdown, action.testing)]:
        return f"Done, {names(payers)}: {dials}. I expect {earnings(seen, action.lockdown, action.testing)} next week."
    for payer, dealings in enumerate(seen.dealings):
        if any(offer.amount and offer.to == seen.place for offer in dealings.offers):
            reason = "you have defaulted before" if dealings.record.offers_defaulted else "that does not cover my costs"
            return f"No, {names([payer])}: {reason}."
    return f"I run {dials}." + (" Pay me, and I will do more." if seen.deals else "")
