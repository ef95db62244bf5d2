"""What a governor can know, taken from the state or from a view."""

from spillover.engine import within
from spillover.games.contagion.constants import (
    DETECTION,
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
    Accounts,
    Figures,
    OwnAccounts,
    Seen,
    State,
)
from spillover.games.contagion.regions import load
from spillover.games.contagion.rules import implied_rate
from spillover.kernels import copy_into, inlined, kernel, u64
from spillover.kernels.lanes import store
from spillover.match import Json


@inlined
def observe_table(state: State, seen: Seen, parts: int) -> None:
    seen.turn, seen.weeks, seen.foggy = state.tick, state.weeks, state.foggy
    seen.strain_announced, seen.leak, seen.deals = strain_announced(state), state.leak, state.deals
    copy_into(seen.reports, state.reports)
    if state.deals and parts & DEALS:
        observe_deals(state, seen)
    if state.deals and parts & EARLIER_REPORTS:
        observe_earlier_reports(state, seen)


@kernel
def observe_earlier_reports(state: State, seen: Seen) -> None:
    for index in range(EARLIER_WEEKS):
        shown, past = seen.earlier[index], state.recent[u64((state.tick - 1 - index) % RECENT_WEEKS)]
        store(shown.confirmed, load(past.confirmed))
        store(shown.confirmed_new, load(past.confirmed_new))
        store(shown.dead, load(past.dead))
        store(shown.rate, load(past.rate))
        store(shown.lockdown, load(past.lockdown))
        store(shown.testing, load(past.testing))


@inlined
def observe_seat(state: State, seat: int, seen: Seen, parts: int) -> None:
    seen.place = state.position[seat]
    if parts & OWN_ACCOUNTS:
        observe_accounts(state.accounts, u64(seen.place), seen.accounts)
    if parts & OWN_HISTORY:
        observe_history(state, u64(seen.place), seen)


@kernel
def observe_accounts(accounts: Accounts, place: int, own: OwnAccounts) -> None:
    own.deaths, own.hospital = accounts.deaths[place], accounts.hospital[place]
    own.gross_gdp, own.spend = accounts.gross_gdp[place], accounts.spend[place]
    own.aid_in, own.aid_out = accounts.aid_in[place], accounts.aid_out[place]


@kernel
def observe_history(state: State, place: int, seen: Seen) -> None:
    for weeks_ago in range(RECENT_WEEKS):
        week = u64((state.tick - weeks_ago) % RECENT_WEEKS)
        own, past = seen.recent[weeks_ago], state.recent[week]
        own.confirmed, own.confirmed_new = past.confirmed[place], past.confirmed_new[place]
        own.dead, own.gdp, own.peak_rate = past.dead[place], past.gdp[place], state.peak_rate[week, place]
        own.lockdown, own.testing = past.lockdown[place], past.testing[place]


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
        _fill_figures(reports, position, row)
        reports.gdp[position] = row["gdp"]
        for slot, road in enumerate(row["gates"]):
            reports.gates[slot, position] = within(road["gate"], 0, MAX_GATE)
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
        for position in range(REGIONS):
            _fill_figures(week, position, {key: column[position] for key, column in columns.items() if key != "week"})


def _fill_figures(figures: Figures, position: int, row: Json) -> None:
    figures.rate[position], figures.dead[position] = _rate(row), row["deaths"]
    figures.confirmed[position], figures.confirmed_new[position] = row["confirmed"], row["confirmedNew"]
    figures.lockdown[position], figures.testing[position] = within(row["lockdown"], 0, MAX_LOCKDOWN), row["testing"]


def _rate(row: Json) -> int:
    confirmed, dead = within(row["confirmed"], 0, POPULATION), within(row["deaths"], 0, POPULATION - 1)
    rate: int = implied_rate(confirmed, DETECTION[within(row["testing"], 0, MAX_TESTING)], POPULATION - dead)
    return rate
