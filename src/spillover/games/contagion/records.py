"""Contagion's records."""

import numpy as np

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
from spillover.kernels import Record, integer, integers, nested, nested_array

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


class Report(Record):
    """What a region tells everyone."""

    confirmed = integer(np.int32)
    confirmed_new = integer(np.int32)
    dead = integer(np.int32)
    gdp = integer(np.int32)
    rate = integer(np.int32)  # the prevalence that `confirmed`, `dead` and `testing` imply
    lockdown = integer(np.int8)
    testing = integer(np.int8)
    gates = integers(np.int8, SLOTS)


class EarlierReport(Record):
    """As much of an earlier week's report as a view with deals shows."""

    confirmed = integer(np.int32)
    confirmed_new = integer(np.int32)
    dead = integer(np.int32)
    rate = integer(np.int32)
    lockdown = integer(np.int8)
    testing = integer(np.int8)


AnyReport = Report | EarlierReport


class Accounts(Record):
    """What only a region's own governor is told about last week."""

    deaths = integer(np.int32)
    gross_gdp = integer(np.int32)
    spend = integer(np.int32)
    aid_in = integer(np.int32)
    aid_out = integer(np.int32)
    hospital = integer(np.int32)


class PastWeek(Record):
    confirmed = integer(np.int32)
    confirmed_new = integer(np.int32)
    dead = integer(np.int32)
    gdp = integer(np.int32)
    lockdown = integer(np.int16)
    testing = integer(np.int16)
    peak_rate = integer(np.int32)  # the highest `rate` up to this week, which stands in for the older history


class Luck(Record):
    """What fog has drawn for a region, in parts per million. Without fog it is not read."""

    transmission = integer(np.int32)  # a factor, for the whole episode
    sickness = integer(np.int32)  # a factor, for this week
    fatality = integer(np.int32)  # a factor, for this week
    confirmed = integer(np.int32)  # how much of DETECTION_SWING is added to the share detected this week
    confirmed_new = integer(np.int32)


class Region(Record):
    susceptible = integer(np.int32)
    infected = integer(np.int32)
    recovered = integer(np.int32)
    new_infections = integer(np.int32)
    prevalence = integer(np.int32)  # as the week began
    imported = integers(np.int32, SLOTS)  # last week's infections by road, for display
    aid_to = integers(np.int16, TRANSFERS)
    aid_amount = integers(np.int16, TRANSFERS)
    report = nested(Report)
    accounts = nested(Accounts)
    recent = nested_array(PastWeek, RECENT_WEEKS)  # a ring, by week
    luck = nested(Luck)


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
    regions = nested_array(Region, REGIONS)  # by position
    dealings = nested_array(Dealings, REGIONS)  # by position


OWN_ACCOUNTS, OWN_HISTORY, DEALS, EARLIER_REPORTS = 1, 2, 4, 8


class EarlierWeek(Record):
    reports = nested_array(EarlierReport, REGIONS)


class Seen(BaseSeen):
    """`place` is the seat's position."""

    weeks = integer()
    strain_announced = integer()
    foggy = integer()
    leak = integer()
    deals = integer()
    reports = nested_array(Report, REGIONS)
    accounts = nested(Accounts)  # OWN_ACCOUNTS
    recent = nested_array(PastWeek, RECENT_WEEKS)  # OWN_HISTORY: this week first; zeros before week 0
    dealings = nested_array(SeenDealings, REGIONS)  # DEALS
    earlier = nested_array(EarlierWeek, EARLIER_WEEKS)  # EARLIER_REPORTS, with deals: last week first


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
