"""Contagion's records."""

import numpy as np

from spillover.engine import BaseAction, BaseSeen, BaseState
from spillover.games.contagion.constants import (
    KEEP_GATE,
    MAX_GATE,
    MAX_LOCKDOWN,
    MAX_TESTING,
    REGIONS,
    SLOTS,
    TRANSFERS,
)
from spillover.kernels import Record, integer, integers, nested, nested_array

RECENT_WEEKS = 4
LARGEST_TRANSFER = 2**31 - 1


class Params(Record):
    weeks = integer()
    announce_strain = integer()
    report_noise = integer()
    outcome_noise = integer()
    transmission_spread = integer()
    outbreak_spread = integer()
    outbreak_delay = integer()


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
    lockdown = integer(np.int32)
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
    stream = integers(np.uint64, 2)  # for fog's weekly draws
    position = integers(np.int8, REGIONS)  # by seat
    regions = nested_array(Region, REGIONS)  # by position


OWN_ACCOUNTS, OWN_HISTORY = 1, 2


class Seen(BaseSeen):
    """`place` is the seat's position."""

    weeks = integer()
    strain_announced = integer()
    foggy = integer()
    reports = nested_array(Report, REGIONS)
    accounts = nested(Accounts)  # OWN_ACCOUNTS
    recent = nested_array(PastWeek, RECENT_WEEKS)  # OWN_HISTORY: this week first; zeros before week 0


class Action(BaseAction):
    lockdown = integer(np.int32)
    testing = integer(np.int32)
    gates = integers(np.int32, SLOTS)
    aid_to = integers(np.int32, TRANSFERS)
    aid_amount = integers(np.int32, TRANSFERS)  # 0 is no transfer


ACTION_LIMITS = {
    "lockdown": (0, MAX_LOCKDOWN),
    "testing": (0, MAX_TESTING),
    "gates": (KEEP_GATE, MAX_GATE),
    "aid_to": (0, REGIONS - 1),
    "aid_amount": (0, LARGEST_TRANSFER),
}


class Measures(Record):
    deaths = integers(np.int32, REGIONS)
    gdp = integers(np.int32, REGIONS)
