"""The encoding for deals. Its observations begin as those of `scaled` do, and its actions as those of `aid`."""

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion.bots.patron import pay_debts
from spillover.games.contagion.config import Config
from spillover.games.contagion.constants import REGIONS, SLOTS
from spillover.games.contagion.deals.records import OPEN, SeenDealings, Terms, TrackRecord
from spillover.games.contagion.deals.rules import runs_on
from spillover.games.contagion.learning import scaled
from spillover.games.contagion.learning.scaled import AID_AMOUNT, AID_STEP, AID_TO, PEOPLE, round_the_ring
from spillover.games.contagion.records import DEALS, EARLIER_WEEKS, Action, Figures, Seen
from spillover.kernels import Ints, Record, inlined, kernel, nested, nested_array, real
from spillover.learning import Encoding, magnitude, share

LONGEST_PLEDGE = 8  # it can be renewed in its last week
OFFER_STEP = 10
PROMISES = (c.OFFERS * c.LONGEST_EPISODE).bit_length()  # doublings from one promise to the most

TERMS = (c.MAX_LOCKDOWN + 1, c.MAX_TESTING + 1)
PLEDGE, OFFER = (LONGEST_PLEDGE + 1, *TERMS), (c.WEEKLY_AID // OFFER_STEP + 1, *TERMS)
CHOICES = (*scaled.DIALS_AND_AID, 2, *PLEDGE, *OFFER * SLOTS)
WITHHOLD = len(scaled.DIALS_AND_AID)
PLEDGE_START = WITHHOLD + 1
OFFERS_START = PLEDGE_START + len(PLEDGE)


class DealFeatures(Record):
    size = real(np.float32)  # a pledge's weeks left, or an offer's amount
    lockdown = real(np.float32)
    testing = real(np.float32)


class RecordFeatures(Record):
    pledges_kept = real(np.float32)
    pledges_broken = real(np.float32)
    offers_paid = real(np.float32)
    offers_defaulted = real(np.float32)


class EarlierFeatures(Record):
    prevalence = real(np.float32)
    lockdown = real(np.float32)
    testing = real(np.float32)


class DealingsFeatures(Record):
    pledge = nested(DealFeatures)
    its_offer = nested(DealFeatures)  # to the seat's own region
    own_offer = nested(DealFeatures)  # to this one
    offered_by_all = real(np.float32)
    its_debt = real(np.float32)
    own_debt = real(np.float32)
    record = nested(RecordFeatures)
    earlier = nested_array(EarlierFeatures, EARLIER_WEEKS)  # last week first


class Observation(Record):
    epidemic = nested(scaled.Observation)
    dealings = nested_array(DealingsFeatures, REGIONS)  # one's own, then on round the ring


def encoding(config: Config) -> Encoding:
    return Encoding(blank=Observation(), observe=observe, choices=CHOICES, decide=decide, decide_reads=DEALS)


@kernel
def observe(seen: Seen, observation: Observation) -> None:
    scaled.observe(seen, observation.epidemic)
    own = seen.dealings[seen.place]
    for steps in range(REGIONS):
        position, features = round_the_ring(seen.place, steps), observation.dealings[steps]
        its = seen.dealings[position]
        if its.pledge.status == OPEN:
            observe_deal(its.pledge, share(its.pledge.last_week + 1 - seen.turn, LONGEST_PLEDGE), features.pledge)
        observe_offer(its, seen.place, features.its_offer)
        observe_offer(own, position, features.own_offer)
        features.offered_by_all = share(offered_to(seen, position), c.WEEKLY_AID * SLOTS)
        features.its_debt = share(its.owes[seen.place], c.WEEKLY_AID)
        features.own_debt = share(own.owes[position], c.WEEKLY_AID)
        observe_record(its.record, features.record)
        for week in range(EARLIER_WEEKS):
            observe_earlier_report(seen.earlier[week], position, features.earlier[week])


@inlined
def observe_deal(terms: Terms, size: float, features: DealFeatures) -> None:
    features.size = size
    features.lockdown = share(terms.lockdown, c.MAX_LOCKDOWN)
    features.testing = share(terms.testing, c.MAX_TESTING)


@inlined
def observe_offer(maker: SeenDealings, to: int, features: DealFeatures) -> None:
    for index in range(c.OFFERS):
        offer = maker.offers[index]
        if offer.status == OPEN and offer.to == to:
            observe_deal(offer, share(offer.amount, c.WEEKLY_AID), features)


@inlined
def offered_to(seen: Seen, to: int) -> int:
    total = 0
    for maker in range(REGIONS):
        for index in range(c.OFFERS):
            offer = seen.dealings[maker].offers[index]
            total += offer.amount if offer.to == to else 0
    return total


@inlined
def observe_record(record: TrackRecord, features: RecordFeatures) -> None:
    features.pledges_kept = magnitude(record.pledges_kept, PROMISES)
    features.pledges_broken = magnitude(record.pledges_broken, PROMISES)
    features.offers_paid = magnitude(record.offers_paid, PROMISES)
    features.offers_defaulted = magnitude(record.offers_defaulted, PROMISES)


@inlined
def observe_earlier_report(reports: Figures, position: int, features: EarlierFeatures) -> None:
    features.prevalence = magnitude(reports.rate[position], PEOPLE)
    features.lockdown = share(reports.lockdown[position], c.MAX_LOCKDOWN)
    features.testing = share(reports.testing[position], c.MAX_TESTING)


@kernel
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    """The rules drop a deal that does not fit, so each is cut to fit here."""
    scaled.set_dials(seen, chosen, action)
    paid = 0 if chosen[WITHHOLD] else pay_debts(seen, action)
    give(
        round_the_ring(seen.place, 1 + chosen[AID_TO]), min(AID_STEP * chosen[AID_AMOUNT], c.WEEKLY_AID - paid), action
    )
    if seen.deals:
        pledge(seen, chosen, action)
        make_offers(seen, chosen, action)


@inlined
def give(to: int, amount: int, action: Action) -> None:
    """With the first transfer that no debt has taken."""
    for transfer in range(c.TRANSFERS):
        if amount and not action.aid_amount[transfer]:
            action.aid_to[transfer], action.aid_amount[transfer] = to, amount
            return


@inlined
def pledge(seen: Seen, chosen: Ints, action: Action) -> None:
    weeks, lockdown, testing = deal_at(chosen, PLEDGE_START)
    weeks = min(weeks, seen.weeks - 1 - seen.turn)
    if weeks > 0 and lockdown + testing and not runs_on(seen.dealings[seen.place].pledge, action, seen.turn):
        action.pledge_weeks, action.pledge_lockdown, action.pledge_testing = weeks, lockdown, testing


@inlined
def make_offers(seen: Seen, chosen: Ints, action: Action) -> None:
    """One down each road."""
    budget = c.WEEKLY_AID if seen.turn + c.WEEKS_TO_PAY < seen.weeks else 0
    for slot in range(SLOTS):
        steps, lockdown, testing = deal_at(chosen, OFFERS_START + len(OFFER) * slot)
        amount = min(OFFER_STEP * steps, budget)
        if amount:
            action.offer_to[slot], action.offer_amount[slot] = c.NEIGHBOUR[seen.place, slot], amount
            action.offer_lockdown[slot], action.offer_testing[slot] = lockdown, testing
            budget -= amount


@inlined
def deal_at(chosen: Ints, start: int) -> tuple[int, int, int]:
    return chosen[start], chosen[start + 1], chosen[start + 2]
