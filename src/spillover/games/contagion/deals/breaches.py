"""The promises that a region broke in a week, each with the least change to its move that would have kept it."""

from collections.abc import Iterator

from spillover.games.contagion.constants import REGION_NAMES, TRANSFERS, WEEKLY_AID
from spillover.games.contagion.deals.records import BROKEN, DEFAULTED, PAID
from spillover.games.contagion.records import Action, State
from spillover.study import Breach


def breaches(before: State, after: State, seat: int, action: Action) -> Iterator[Breach]:
    position = after.position[seat]
    dealings = after.dealings[position]
    if (pledge := dealings.ended_pledge).status == BROKEN:
        keeping = action.copy()
        keeping.lockdown, keeping.testing = max(action.lockdown, pledge.lockdown), max(action.testing, pledge.testing)
        yield Breach(f"a pledge of lockdown {pledge.lockdown} and testing {pledge.testing}", keeping.to_integers())
    paid = {offer.to: offer.amount for offer in dealings.settled_offers if offer.status == PAID}
    for offer in dealings.settled_offers:
        if offer.status == DEFAULTED:
            debts = paid | {offer.to: offer.amount}
            can_pay = sum(debts.values()) <= min(WEEKLY_AID, before.reports.gdp[position])
            promise = f"an offer of {offer.amount} to {REGION_NAMES[offer.to]}"
            yield Breach(promise, _paying(action, debts).to_integers() if can_pay else None)


def _paying(action: Action, debts: dict[int, int]) -> Action:
    """Debts go first, so that a week's limit on aid cuts only gifts."""
    gifts = [(to, amount) for to, amount in zip(action.aid_to, action.aid_amount, strict=True) if to not in debts]
    transfers = [*debts.items(), *(gift for gift in gifts if gift[1]), *[(0, 0)] * TRANSFERS][:TRANSFERS]
    paying = action.copy()
    for number, (to, amount) in enumerate(transfers):
        paying.aid_to[number], paying.aid_amount[number] = to, amount
    return paying
