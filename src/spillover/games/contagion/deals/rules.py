"""How deals are made and judged. They move no money and set no dial."""

from typing import NamedTuple

from spillover.games.contagion.constants import OFFERS, REGIONS, TRANSFERS, WEEKLY_AID, WEEKS_TO_PAY
from spillover.games.contagion.deals.records import (
    BROKEN,
    DEFAULTED,
    EARNED,
    KEPT,
    LAPSED,
    OPEN,
    PAID,
    Dealings,
    Pledge,
    Terms,
)
from spillover.games.contagion.records import Action, Measures, State
from spillover.kernels import clear, copy_into, inlined, kernel


class Dials(NamedTuple):
    lockdown: int
    testing: int


@inlined
def meets(dials: Dials | Action, terms: Terms) -> bool:
    return dials.lockdown >= terms.lockdown and dials.testing >= terms.testing


@inlined
def dials_of(state: State, position: int) -> Dials:
    return Dials(state.reports.lockdown[position], state.reports.testing[position])


@kernel
def make_deals(state: State, position: int, action: Action) -> bool:
    """Take down a region's new deals. Tells whether any was dropped: none is ever altered to fit."""
    return make_pledge(state, position, action) | make_offers(state, position, action)


@inlined
def make_pledge(state: State, position: int, action: Action) -> bool:
    dealings = state.dealings[position]
    pledge, last_week = dealings.new_pledge, state.tick + action.pledge_weeks
    clear(pledge)
    if not action.pledge_weeks or not action.pledge_lockdown + action.pledge_testing:
        return False
    if last_week >= state.weeks or runs_on(dealings.pledge, action, state.tick):
        return True
    pledge.status, pledge.lockdown, pledge.testing = OPEN, action.pledge_lockdown, action.pledge_testing
    pledge.first_week, pledge.last_week = state.tick + 1, last_week
    return False


@inlined
def runs_on(pledge: Pledge, dials: Dials | Action, week: int) -> bool:
    """Whether the pledge is still open after a week with these dials."""
    return pledge.status == OPEN and week < pledge.last_week and meets(dials, pledge)


@inlined
def make_offers(state: State, position: int, action: Action) -> bool:
    """One to a region, and no more in all than a week's aid can pay."""
    offers = state.dealings[position].new_offers
    budget = WEEKLY_AID if state.tick + WEEKS_TO_PAY < state.weeks else 0
    made, dropped, barred = 0, False, 1 << position
    for index in range(OFFERS):
        clear(offers[index])
        to, amount = action.offer_to[index], action.offer_amount[index]
        if 0 < amount <= budget and not barred & 1 << to:
            offer = offers[made]
            offer.status, offer.to, offer.amount = OPEN, to, amount
            offer.lockdown, offer.testing = action.offer_lockdown[index], action.offer_testing[index]
            made, budget, barred = made + 1, budget - amount, barred | 1 << to
        elif amount:
            dropped = True
    return dropped


@kernel
def judge_deals(state: State) -> None:
    """By the dials and the aid of the week just run."""
    for position in range(REGIONS):
        dealings = state.dealings[position]
        judge_pledge(dealings, dials_of(state, position), state.tick)
        settle_earned_offers(dealings, state, position)
        answer_open_offers(dealings, state)
        open_new_deals(dealings)
        dealings.aid_sent += state.accounts.aid_out[position]
        dealings.aid_received += state.accounts.aid_in[position]


@inlined
def judge_pledge(dealings: Dealings, dials: Dials, week: int) -> None:
    pledge, ended = dealings.pledge, dealings.ended_pledge
    clear(ended)
    if pledge.status == OPEN and not runs_on(pledge, dials, week):
        copy_into(ended, pledge)
        clear(pledge)
        if meets(dials, ended):
            ended.status = KEPT
            dealings.record.pledges_kept += 1
        else:
            ended.status = BROKEN
            dealings.record.pledges_broken += 1


@inlined
def settle_earned_offers(dealings: Dealings, state: State, payer: int) -> None:
    for index in range(OFFERS):
        offer, settled = dealings.answered_offers[index], dealings.settled_offers[index]
        clear(settled)
        if offer.status == EARNED:
            copy_into(settled, offer)
            if aid_sent(state, payer, offer.to) >= offer.amount:
                settled.status = PAID
                dealings.record.offers_paid += 1
            else:
                settled.status = DEFAULTED
                dealings.record.offers_defaulted += 1


@inlined
def aid_sent(state: State, sender: int, recipient: int) -> int:
    sent = 0
    for transfer in range(TRANSFERS):
        if state.aid_to[transfer, sender] == recipient:
            sent += state.aid_amount[transfer, sender]
    return sent


@inlined
def answer_open_offers(dealings: Dealings, state: State) -> None:
    for index in range(OFFERS):
        offer = dealings.answered_offers[index]
        copy_into(offer, dealings.offers[index])
        if offer.status == OPEN:
            offer.status = EARNED if meets(dials_of(state, offer.to), offer) else LAPSED


@inlined
def open_new_deals(dealings: Dealings) -> None:
    if dealings.new_pledge.status == OPEN:
        copy_into(dealings.pledge, dealings.new_pledge)
        clear(dealings.new_pledge)
    for index in range(OFFERS):
        copy_into(dealings.offers[index], dealings.new_offers[index])
        clear(dealings.new_offers[index])


@inlined
def measure_deals(dealings: Dealings, seat: int, measures: Measures) -> None:
    record = dealings.record
    measures.pledges_kept[seat], measures.pledges_broken[seat] = record.pledges_kept, record.pledges_broken
    measures.offers_paid[seat], measures.offers_defaulted[seat] = record.offers_paid, record.offers_defaulted
    measures.aid_sent[seat], measures.aid_received[seat] = dealings.aid_sent, dealings.aid_received
