"""The original's encoding: 99 unscaled numbers, and five dials."""

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import Config
from spillover.games.contagion.constants import REGIONS, SLOTS
from spillover.games.contagion.records import RECENT_WEEKS, Action, Seen
from spillover.kernels import Ints, Record, inlined, nested_array, real, reals
from spillover.learning import UNSCALED, Encoding

PRESETS = ("standard", "sprint")


class RegionRow(Record):
    confirmed = real(np.float32)
    confirmed_new = real(np.float32)
    dead = real(np.float32)
    gdp = real(np.float32)
    score = real(np.float32)
    lockdown = real(np.float32)
    testing = real(np.float32)
    gates = reals(np.float32, SLOTS)


class WeekRow(Record):
    confirmed = real(np.float32)
    confirmed_new = real(np.float32)
    dead = real(np.float32)
    gdp = real(np.float32)
    lockdown = real(np.float32)


class Observation(Record):
    preset = reals(np.float32, len(PRESETS))
    position = reals(np.float32, REGIONS)
    week = real(np.float32)
    weeks = real(np.float32)
    strain_announced = real(np.float32)
    regions = nested_array(RegionRow, REGIONS)
    hospital = real(np.float32)
    gross_gdp = real(np.float32)
    spend = real(np.float32)
    aid_in = real(np.float32)
    aid_out = real(np.float32)
    effective_gates = reals(np.float32, SLOTS)
    recent = nested_array(WeekRow, RECENT_WEEKS)


def encoding(config: Config) -> Encoding:
    return Encoding(
        blank=Observation(preset=[config.variant == preset for preset in PRESETS]),
        observe=observe,
        bounds=UNSCALED,
        choices=(c.MAX_LOCKDOWN + 1, c.MAX_TESTING + 1, *[c.MAX_GATE + 1 - c.KEEP_GATE] * SLOTS),
        decide=decide,
    )


@inlined
def observe(seen: Seen, observation: Observation) -> None:
    observation.position[seen.place] = 1
    observation.week, observation.weeks = seen.turn, seen.weeks
    observation.strain_announced = seen.strain_announced != 0
    reports = seen.reports
    for position in range(REGIONS):
        row = observation.regions[position]
        row.confirmed, row.confirmed_new = reports.confirmed[position], reports.confirmed_new[position]
        row.dead, row.gdp = reports.dead[position], reports.gdp[position]
        row.score = reports.gdp[position] - c.DEATH_PENALTY * reports.dead[position]
        row.lockdown, row.testing = reports.lockdown[position], reports.testing[position]
        for slot in range(SLOTS):
            row.gates[slot] = reports.gates[slot, position]
    accounts = seen.accounts
    observation.hospital, observation.gross_gdp = accounts.hospital, accounts.gross_gdp
    observation.spend, observation.aid_in, observation.aid_out = accounts.spend, accounts.aid_in, accounts.aid_out
    for slot in range(SLOTS):
        far_gate = reports.gates[c.FAR_SLOT[slot], c.NEIGHBOUR[seen.place, slot]]
        observation.effective_gates[slot] = max(reports.gates[slot, seen.place], far_gate)
    for weeks_ago in range(RECENT_WEEKS):
        week, past = seen.recent[weeks_ago], observation.recent[weeks_ago]
        past.confirmed, past.confirmed_new = week.confirmed, week.confirmed_new
        past.dead, past.gdp, past.lockdown = week.dead, week.gdp, week.lockdown


@inlined
def decide(seen: Seen, chosen: Ints, action: Action) -> None:
    action.lockdown, action.testing = chosen[0], chosen[1]
    for slot in range(SLOTS):
        action.gates[slot] = c.KEEP_GATE + chosen[2 + slot]
