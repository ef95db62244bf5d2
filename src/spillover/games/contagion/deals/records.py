"""What is remembered of deals."""

import numpy as np

from spillover.games.contagion.constants import OFFERS, REGIONS
from spillover.kernels import Record, integer, integers, nested, nested_array

#   a pledge:  open -> kept | broken
#   an offer:  open -> lapsed | earned -> paid | defaulted
STATUSES = ("none", "open", "kept", "broken", "lapsed", "earned", "paid", "defaulted")
NONE, OPEN, KEPT, BROKEN, LAPSED, EARNED, PAID, DEFAULTED = range(len(STATUSES))


class Terms(Record):
    """The least dials that a deal asks for. With no deal, every field is 0."""

    status = integer(np.int8)
    lockdown = integer(np.int8)
    testing = integer(np.int8)


class Pledge(Terms):
    first_week = integer(np.int8)
    last_week = integer(np.int8)


class Offer(Terms):
    to = integer(np.int8)  # a position
    amount = integer(np.int16)


class TrackRecord(Record):
    pledges_kept = integer(np.int16)
    pledges_broken = integer(np.int16)
    offers_paid = integer(np.int16)
    offers_defaulted = integer(np.int16)


class Dealings(Record):
    """The deals that one region has made, as a week begins."""

    pledge = nested(Pledge)  # open: it covers this week
    ended_pledge = nested(Pledge)  # kept or broken last week
    offers = nested_array(Offer, OFFERS)  # open: made last week, and earned by this week's dials
    answered_offers = nested_array(Offer, OFFERS)  # lapsed last week, or earned and so due this week
    settled_offers = nested_array(Offer, OFFERS)  # paid or defaulted on last week
    record = nested(TrackRecord)
    aid_sent = integer(np.int32)
    aid_received = integer(np.int32)
    new_pledge = nested(Pledge)  # this and the next are set only from a decision until its week is resolved
    new_offers = nested_array(Offer, OFFERS)


class SeenDealings(Record):
    pledge = nested(Pledge)
    offers = nested_array(Offer, OFFERS)
    owes = integers(np.int16, REGIONS)  # the aid due this week, by the recipient's position
    record = nested(TrackRecord)
