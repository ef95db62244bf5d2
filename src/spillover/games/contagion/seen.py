"""What a governor can know, taken from the state or from a view."""

from spillover.engine import within
from spillover.games.contagion.constants import HOSPITAL_BANDS, MAX_GATE, MAX_LOCKDOWN, MAX_TESTING, POPULATION, REGIONS
from spillover.games.contagion.records import OWN_ACCOUNTS, OWN_HISTORY, RECENT_WEEKS, Seen, State
from spillover.games.contagion.rules import implied_rate
from spillover.kernels import copy_into, inlined, u64
from spillover.match import Json


@inlined
def observe_table(state: State, seen: Seen, parts: int) -> None:
    seen.turn, seen.weeks, seen.foggy = state.tick, state.weeks, state.foggy
    seen.strain_announced = strain_announced(state)
    for position in range(REGIONS):
        copy_into(seen.reports[position], state.regions[position].report)


@inlined
def observe_seat(state: State, seat: int, seen: Seen, parts: int) -> None:
    seen.place = state.position[seat]
    region = state.regions[u64(seen.place)]
    if parts & OWN_ACCOUNTS:
        copy_into(seen.accounts, region.accounts)
    if parts & OWN_HISTORY:
        for weeks_ago in range(RECENT_WEEKS):
            copy_into(seen.recent[weeks_ago], region.recent[u64((state.tick - weeks_ago) % RECENT_WEEKS)])


@inlined
def strain_announced(state: State) -> bool:
    return state.announce_strain != 0 and state.tick >= state.strain_week


def read_view(view: Json) -> Seen:
    own = view["own"]
    place = within(view["pos"], 0, REGIONS - 1)
    seen = Seen(
        turn=view["week"], place=place, weeks=view["weeks"], strain_announced=view["variant"], foggy="fog" in view
    )
    reports = seen.reports
    for position, row in [(place, own), *((other["pos"], other) for other in view["others"])]:
        report = reports[position]
        report.confirmed, report.confirmed_new = row["confirmed"], row["confirmedNew"]
        report.dead, report.gdp, report.rate = row["deaths"], row["gdp"], _rate(row)
        report.lockdown, report.testing = within(row["lockdown"], 0, MAX_LOCKDOWN), row["testing"]
        for slot, road in enumerate(row["gates"]):
            report.gates[slot] = within(road["gate"], 0, MAX_GATE)
    accounts = seen.accounts
    accounts.deaths, accounts.gross_gdp, accounts.spend = own["deathsWeek"], own["grossGdp"], own["spendWeek"]
    accounts.aid_in, accounts.aid_out = own["aidIn"], own["aidOut"]
    accounts.hospital = HOSPITAL_BANDS.index(own["hospital"])
    rates = [_rate(row) for row in view["history"]]
    for past, week in zip(seen.recent, reversed(range(len(rates))), strict=False):
        row = view["history"][week]
        past.confirmed, past.confirmed_new = row["confirmed"], row["confirmedNew"]
        past.dead, past.gdp, past.lockdown = row["deaths"], row["gdp"], row["lockdown"]
        past.peak_rate = max(rates[: week + 1])
    return seen


def _rate(row: Json) -> int:
    confirmed, dead = within(row["confirmed"], 0, POPULATION), within(row["deaths"], 0, POPULATION)
    return implied_rate(confirmed, within(row["testing"], 0, MAX_TESTING), dead)
