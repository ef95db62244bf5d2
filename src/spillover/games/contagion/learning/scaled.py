"""Contagion's own encoding. The ring is turned so that every governor sees it from the same place."""

from dataclasses import replace

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import Config
from spillover.games.contagion.constants import REGIONS, SLOTS
from spillover.games.contagion.records import RECENT_WEEKS, Action, OwnAccounts, Seen
from spillover.kernels import Ints, Record, inlined, nested, nested_array, real, reals, u64
from spillover.learning import Encoding, magnitude, share

PEOPLE = c.POPULATION.bit_length()  # doublings from one person to a whole region
MOST_SPEND = int(c.TESTING_COST[c.MAX_TESTING] + SLOTS * (c.OWN_GATE_COST[c.MAX_GATE] + c.FAR_GATE_COST[c.MAX_GATE]))
WORST_HOSPITAL = len(c.HOSPITAL_BANDS) - 1
AID_STEP = 25

DIALS = (c.MAX_LOCKDOWN + 1, c.MAX_TESTING + 1, *[c.MAX_GATE + 1] * SLOTS)
DIALS_AND_AID = (*DIALS, REGIONS - 1, c.WEEKLY_AID // AID_STEP + 1)
AID_TO, AID_AMOUNT = len(DIALS), len(DIALS) + 1


class RegionFeatures(Record):
    prevalence = real(np.float32)
    confirmed_new = real(np.float32)
    dead = real(np.float32)
    gdp = real(np.float32)
    lockdown = real(np.float32)
    testing = real(np.float32)
    gates = reals(np.float32, SLOTS)


class AccountFeatures(Record):
    hospital = real(np.float32)
    deaths = real(np.float32)
    gross_gdp = real(np.float32)
    spend = real(np.float32)
    aid_in = real(np.float32)
    aid_out = real(np.float32)


class WeekFeatures(Record):
    confirmed = real(np.float32)
    confirmed_new = real(np.float32)
    lockdown = real(np.float32)


class Observation(Record):
    progress = real(np.float32)
    weeks_left = real(np.float32)
    strain_announced = real(np.float32)
    regions = nested_array(RegionFeatures, REGIONS)  # one's own, then on round the ring
    accounts = nested(AccountFeatures)
    recent = nested_array(WeekFeatures, RECENT_WEEKS)  # this week first


def encoding(config: Config) -> Encoding:
    return Encoding(blank=Observation(), observe=observe, choices=DIALS, decide=set_dials)


def encoding_with_aid(config: Config) -> Encoding:
    return replace(encoding(config), choices=DIALS_AND_AID, decide=set_dials_and_aid)


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    observation.progress = share(seen.turn, seen.weeks)
    observation.weeks_left = share(seen.weeks - seen.turn, c.LONGEST_EPISODE)
    observation.strain_announced = seen.strain_announced != 0
    for steps in range(REGIONS):
        observe_region(seen, round_the_ring(seen.place, steps), observation.regions[steps])
    observe_accounts(seen.accounts, observation.accounts)
    for weeks_ago in range(RECENT_WEEKS):
        week, features = seen.recent[weeks_ago], observation.recent[weeks_ago]
        features.confirmed = magnitude(week.confirmed, PEOPLE)
        features.confirmed_new = magnitude(week.confirmed_new, PEOPLE)
        features.lockdown = share(week.lockdown, c.MAX_LOCKDOWN)


@inlined
def observe_region(seen: Seen, position: int, features: RegionFeatures) -> None:
    reports = seen.reports
    features.prevalence = magnitude(reports.rate[position], PEOPLE)
    features.confirmed_new = magnitude(reports.confirmed_new[position], PEOPLE)
    features.dead = magnitude(reports.dead[position], PEOPLE)
    features.gdp = share(reports.gdp[position], c.WEEKLY_GDP * seen.weeks)
    features.lockdown = share(reports.lockdown[position], c.MAX_LOCKDOWN)
    features.testing = share(reports.testing[position], c.MAX_TESTING)
    for slot in range(SLOTS):
        features.gates[slot] = share(reports.gates[slot, position], c.MAX_GATE)


@inlined
def observe_accounts(accounts: OwnAccounts, features: AccountFeatures) -> None:
    features.hospital = share(accounts.hospital, WORST_HOSPITAL)
    features.deaths = magnitude(accounts.deaths, PEOPLE)
    features.gross_gdp = share(accounts.gross_gdp, c.WEEKLY_GDP)
    features.spend = share(accounts.spend, MOST_SPEND)
    features.aid_in = share(accounts.aid_in, c.WEEKLY_AID * (REGIONS - 1))
    features.aid_out = share(accounts.aid_out, c.WEEKLY_AID)


@inlined
def set_dials(seen: Seen, chosen: Ints, action: Action) -> None:
    action.lockdown, action.testing = chosen[0], chosen[1]
    for slot in range(SLOTS):
        action.gates[slot] = chosen[2 + slot]


@inlined
def set_dials_and_aid(seen: Seen, chosen: Ints, action: Action) -> None:
    set_dials(seen, chosen, action)
    if chosen[AID_AMOUNT]:
        action.aid_to[0] = round_the_ring(seen.place, 1 + chosen[AID_TO])
        action.aid_amount[0] = AID_STEP * chosen[AID_AMOUNT]


@inlined
def round_the_ring(position: int, steps: int) -> int:
    return u64(position + steps) % u64(REGIONS)
