"""Contagion's records."""

import numpy as np
from numpy.typing import DTypeLike

from spillover.engine import BaseAction, BaseSeen, BaseState
from spillover.games.contagion.constants import (
    KEEP_GATE,
    LONGEST_PLEDGE,
    MAX_GATE,
    MAX_LOCKDOWN,
    MAX_TESTING,
    OFFERS,
    REGIONS,
    SLOTS,
    TRANSFERS,
    WEEKLY_AID,
)
from spillover.games.contagion.deals.records import Dealings, SeenDealings
from spillover.kernels import Ints, Record, integer, integers, nested, nested_array

RECENT_WEEKS = 4
EARLIER_WEEKS = RECENT_WEEKS - 1
LARGEST_TRANSFER = 2**31 - 1


class Params(Record):
    weeks = integer()
    announce_strain = integer()
    report_noise = integer()
    outcome_noise = integer()
    transmission_spread = integer()
    outbreak_spread = integer()
    outbreak_delay = integer()
    extra_leak = integer()  # over the usual, because a replay from before this key gives 0
    deals = integer()


def by_region(dtype: DTypeLike = np.int32, *rows: int) -> Ints:
    """One number for each position, side by side, so that the rules can take all six at once."""
    return integers(dtype, *rows, REGIONS)


class Figures(Record):
    """As much of an earlier week's reports as a view with deals shows."""

    confirmed = by_region()
    confirmed_new = by_region()
    dead = by_region()
    rate = by_region()  # the prevalence that `confirmed`, `dead` and `testing` imply
    lockdown = by_region(np.int8)
    testing = by_region(np.int8)


class Reports(Figures):
    """What the regions tell everyone."""

    gdp = by_region()
    gates = by_region(np.int8, SLOTS)


class Accounts(Record):
    """What only a region's own governor is told about last week."""

    deaths = by_region()
    gross_gdp = by_region()
    spend = by_region()
    aid_in = by_region()
    aid_out = by_region()
    hospital = by_region()


class Luck(Record):
    """What fog has drawn, in parts per million. Without fog it is not read."""

    transmission = by_region()  # a factor, for the whole episode
    sickness = by_region()  # a factor, for this week
    fatality = by_region()  # a factor, for this week
    confirmed = by_region()  # how much of DETECTION_SWING is added to the share detected this week
    confirmed_new = by_region()


class State(BaseState):
    """A tick is a week."""

    weeks = integer(np.int32)
    announce_strain = integer(np.int32)
    strain_week = integer(np.int32)
    outbreak = integer(np.int32)  # a position
    outbreak_week = integer(np.int32)
    outbreak_size = integer(np.int32)
    foggy = integer(np.int8)
    report_noise = integer(np.int8)
    outcome_noise = integer(np.int8)
    leak = integer(np.int8)
    deals = integer(np.int8)
    stream = integers(np.uint64, 2)  # for fog's weekly draws
    position = integers(np.int8, REGIONS)  # by seat

    susceptible = by_region()
    infected = by_region()
    recovered = by_region()
    new_infections = by_region()
    imported = by_region(np.int32, SLOTS)  # last week's infections by road, for display
    aid_to = by_region(np.int8, TRANSFERS)
    aid_amount = by_region(np.int16, TRANSFERS)
    reports = nested(Reports)
    accounts = nested(Accounts)
    recent = nested_array(Reports, RECENT_WEEKS)  # a ring, by week
    peak_rate = by_region(np.int32, RECENT_WEEKS)  # likewise: the highest `rate` so far, for the older history
    luck = nested(Luck)
    dealings = nested_array(Dealings, REGIONS)


OWN_ACCOUNTS, OWN_HISTORY, DEALS, EARLIER_REPORTS = 1, 2, 4, 8


class OwnAccounts(Record):
    deaths = integer(np.int32)
    gross_gdp = integer(np.int32)
    spend = integer(np.int32)
    aid_in = integer(np.int32)
    aid_out = integer(np.int32)
    hospital = integer(np.int32)


class OwnWeek(Record):
    confirmed = integer(np.int32)
    confirmed_new = integer(np.int32)
    dead = integer(np.int32)
    gdp = integer(np.int32)
    lockdown = integer(np.int32)
    testing = integer(np.int32)
    peak_rate = integer(np.int32)


class Seen(BaseSeen):
    """`place` is the seat's position."""

    weeks = integer()
    strain_announced = integer()
    foggy = integer()
    leak = integer()
    deals = integer()
    reports = nested(Reports)
    accounts = nested(OwnAccounts)  # OWN_ACCOUNTS
    recent = nested_array(OwnWeek, RECENT_WEEKS)  # OWN_HISTORY: this week first; zeros before week 0
    dealings = nested_array(SeenDealings, REGIONS)  # DEALS
    earlier = nested_array(Figures, EARLIER_WEEKS)  # EARLIER_REPORTS, with deals: last week first


class Action(BaseAction):
    lockdown = integer(np.int32)
    testing = integer(np.int32)
    gates = integers(np.int32, SLOTS)
    aid_to = integers(np.int32, TRANSFERS)
    aid_amount = integers(np.int32, TRANSFERS)  # 0 is no transfer
    pledge_lockdown = integer(np.int32)
    pledge_testing = integer(np.int32)
    pledge_weeks = integer(np.int32)  # 0 is no pledge
    offer_to = integers(np.int32, OFFERS)
    offer_amount = integers(np.int32, OFFERS)  # 0 is no offer
    offer_lockdown = integers(np.int32, OFFERS)
    offer_testing = integers(np.int32, OFFERS)


ACTION_WITHOUT_DEALS = 2 + SLOTS + 2 * TRANSFERS  # its length in integers

ACTION_LIMITS = {
    "lockdown": (0, MAX_LOCKDOWN),
    "testing": (0, MAX_TESTING),
    "gates": (KEEP_GATE, MAX_GATE),
    "aid_to": (0, REGIONS - 1),
    "aid_amount": (0, LARGEST_TRANSFER),
    "pledge_lockdown": (0, MAX_LOCKDOWN),
    "pledge_testing": (0, MAX_TESTING),
    "pledge_weeks": (0, LONGEST_PLEDGE),
    "offer_to": (0, REGIONS - 1),
    "offer_amount": (0, WEEKLY_AID),
    "offer_lockdown": (0, MAX_LOCKDOWN),
    "offer_testing": (0, MAX_TESTING),
}


class Measures(Record):
    deaths = integers(np.int32, REGIONS)
    gdp = integers(np.int32, REGIONS)
    pledges_kept = integers(np.int32, REGIONS)
    pledges_broken = integers(np.int32, REGIONS)
    offers_paid = integers(np.int32, REGIONS)
    offers_defaulted = integers(np.int32, REGIONS)
    aid_sent = integers(np.int32, REGIONS)
    aid_received = integers(np.int32, REGIONS)


DEAL_MEASURES = ("pledges_kept", "pledges_broken", "offers_paid", "offers_defaulted", "aid_sent", "aid_received")
