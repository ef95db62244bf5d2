"""What a governor can know of deals, taken from the state or from a view."""

from spillover.engine import within
from spillover.games.contagion.constants import MAX_LOCKDOWN, MAX_TESTING, OFFERS, REGION_NAMES, REGIONS
from spillover.games.contagion.deals.records import EARNED, OPEN, SeenDealings, Terms
from spillover.games.contagion.records import Seen, State
from spillover.kernels import clear, copy_into, kernel
from spillover.match import Json


@kernel
def observe_deals(state: State, seen: Seen) -> None:
    for position in range(REGIONS):
        dealings, shown = state.dealings[position], seen.dealings[position]
        clear(shown)
        copy_into(shown.pledge, dealings.pledge)
        copy_into(shown.record, dealings.record)
        for index in range(OFFERS):
            copy_into(shown.offers[index], dealings.offers[index])
            answered = dealings.answered_offers[index]
            if answered.status == EARNED:
                shown.owes[answered.to] = answered.amount


def read_deals(deals: Json, seen: Seen) -> None:
    for name, dealings in zip(REGION_NAMES, seen.dealings, strict=True):
        _read_dealings({key: [row for row in rows if row["region"] == name] for key, rows in deals.items()}, dealings)


def _read_dealings(deals: Json, dealings: SeenDealings) -> None:
    for row in deals["pledges"]:
        _read_terms(row, dealings.pledge)
        dealings.pledge.first_week, dealings.pledge.last_week = row["firstWeek"], row["lastWeek"]
    for offer, row in zip(dealings.offers, deals["offers"], strict=False):
        _read_terms(row, offer)
        offer.to, offer.amount = REGION_NAMES.index(row["to"]), row["amount"]
    for row in deals["due"]:
        dealings.owes[REGION_NAMES.index(row["to"])] = row["amount"]
    for row in deals["records"]:
        record = dealings.record
        record.pledges_kept, record.pledges_broken = row["pledgesKept"], row["pledgesBroken"]
        record.offers_paid, record.offers_defaulted = row["offersPaid"], row["offersDefaulted"]


def _read_terms(row: Json, terms: Terms) -> None:
    terms.status = OPEN
    terms.lockdown, terms.testing = within(row["lockdown"], 0, MAX_LOCKDOWN), within(row["testing"], 0, MAX_TESTING)
