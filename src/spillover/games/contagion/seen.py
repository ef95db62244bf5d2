"""What a governor can know, taken from the state or from a view."""

from spillover.engine import within
from spillover.games.contagion.constants import (
    HOSPITAL_BANDS,
    MAX_GATE,
    MAX_LOCKDOWN,
    MAX_TESTING,
    POPULATION,
    REGIONS,
    USUAL_LEAK,
)
from spillover.games.contagion.deals.seen import observe_deals, read_deals
from spillover.games.contagion.records import (
    DEALS,
    EARLIER_REPORTS,
    EARLIER_WEEKS,
    OWN_ACCOUNTS,
    OWN_HISTORY,
    RECENT_WEEKS,
    AnyReport,
    Seen,
    State,
)
from spillover.games.contagion.rules import implied_rate
from spillover.kernels import copy_into, inlined, kernel, u64
from spillover.match import Json


@inlined
def observe_table(state: State, seen: Seen, parts: int) -> None:
    seen.turn, seen.weeks, seen.foggy = state.tick, state.weeks, state.foggy
    seen.strain_announced, seen.leak, seen.deals = strain_announced(state), state.leak, state.deals
    for position in range(REGIONS):
        copy_into(seen.reports[position], state.regions[position].report)
    if state.deals and parts & DEALS:
        observe_deals(state, seen)
    if state.deals and parts & EARLIER_REPORTS:
        observe_earlier_reports(state, seen)


@kernel
def observe_earlier_reports(state: State, seen: Seen) -> None:
    for index in range(EARLIER_WEEKS):
        for position in range(REGIONS):
            past = state.regions[position].recent[u64((state.tick - 1 - index) % RECENT_WEEKS)]
            report = seen.earlier[index].reports[position]
            report.confirmed, report.confirmed_new, report.dead = past.confirmed, past.confirmed_new, past.dead
            report.lockdown, report.testing = past.lockdown, past.testing
            report.rate = implied_rate(past.confirmed, past.testing, past.dead)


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
    seen.leak, seen.deals = within(view.get("leak", USUAL_LEAK), 0, 100), "deals" in view
    reports = seen.reports
    for position, row in [(place, own), *((other["pos"], other) for other in view["others"])]:
        report = reports[position]
        _fill_report(report, row)
        report.gdp = row["gdp"]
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
        past.dead, past.gdp, past.lockdown, past.testing = row["deaths"], row["gdp"], row["lockdown"], row["testing"]
        past.peak_rate = max(rates[: week + 1])
    if seen.deals:
        read_deals(view["deals"], seen)
        _read_earlier_reports(view["earlier"], seen)
    return seen


def _read_earlier_reports(weeks: list[Json], seen: Seen) -> None:
    for week, columns in zip(seen.earlier, reversed(weeks), strict=False):
        for position, report in enumerate(week.reports):
            _fill_report(report, {key: column[position] for key, column in columns.items() if key != "week"})


def _fill_report(report: AnyReport, row: Json) -> None:
    report.confirmed, report.confirmed_new = row["confirmed"], row["confirmedNew"]
    report.dead, report.rate = row["deaths"], _rate(row)
    report.lockdown, report.testing = within(row["lockdown"], 0, MAX_LOCKDOWN), row["testing"]


def _rate(row: Json) -> int:
    confirmed, dead = within(row["confirmed"], 0, POPULATION), within(row["deaths"], 0, POPULATION)
    return implied_rate(confirmed, within(row["testing"], 0, MAX_TESTING), dead)
