"""One week of Contagion. Every division truncates, and the order of the divisions is part of the rules."""

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion import fog
from spillover.games.contagion.constants import MILLION, REGIONS, SLOTS, TRANSFERS
from spillover.games.contagion.deals.rules import judge_deals, make_deals, measure_deals
from spillover.games.contagion.records import RECENT_WEEKS, Action, Measures, Region, State
from spillover.kernels import EventLog, Ints, i64, inlined, kernel, table, u64


def products(amounts: Ints, rates: Ints) -> Ints:
    """A table of each amount `scaled` by each rate."""
    return table(np.multiply.outer(amounts.tolist(), rates.tolist()) // MILLION)


# By strain, lockdown and testing; and by slot, leak and gate.
LOCAL_TRANSMISSION = products(products(table([MILLION, c.STRAIN_MULTIPLIER]), c.TRANSMISSION), c.TESTING_FACTOR)
TRAFFIC = products(c.MOBILITY, c.PASSAGE)


@inlined
def scaled(amount: int, rate: int) -> int:
    """`amount` times a rate in parts per million. Nothing is negative, and unsigned division is the faster."""
    return i64(u64(amount * rate) // u64(MILLION))


@inlined
def per_million(part: int, whole: int) -> int:
    """Dividing as floats is the faster, and truncates to the same number while `part * MILLION` is below 2**53."""
    return i64(part * MILLION / whole) if whole else 0


@inlined
def in_fog(rate: int, luck: int, foggy: bool) -> int:
    return scaled(rate, luck) if foggy else rate


@inlined
def latch(state: State, seat: int, action: Action) -> bool:
    """Set a region's dials, fit its aid to what it can spare, and take down its deals. Tells whether any was cut."""
    region = state.regions[state.position[seat]]
    region.report.lockdown, region.report.testing = action.lockdown, action.testing
    for slot in range(SLOTS):
        if action.gates[slot] != c.KEEP_GATE:
            region.report.gates[slot] = action.gates[slot]
    budget, cut = max(0, min(c.WEEKLY_AID, region.report.gdp)), False
    for transfer in range(TRANSFERS):
        amount = min(action.aid_amount[transfer], budget)
        cut |= amount < action.aid_amount[transfer]
        region.aid_to[transfer], region.aid_amount[transfer] = action.aid_to[transfer], amount
        budget -= amount
    if state.deals:
        cut |= make_deals(state, state.position[seat], action)
    return cut


@kernel
def resolve_week(state: State, log: EventLog | None) -> bool:
    """`foggy` goes down as a constant, so that the compiler makes a week without fog's steps."""
    if state.foggy:
        fog.draw_week(state)
        run_week(state, True)
    else:
        run_week(state, False)
    if state.deals:
        judge_deals(state)
    state.tick += 1
    state.done = state.tick == state.weeks
    return True


@inlined
def run_week(state: State, foggy: bool) -> None:
    """A step at a time for all regions, so that the processor can overlap their chains of divisions."""
    for position in range(REGIONS):
        begin_week(state.regions[position])
    for position in range(REGIONS):
        send_aid(state, state.regions[position])
    leak = u64(state.leak)
    for position in range(REGIONS):
        spread(state, position, leak, foggy)
    for position in range(REGIONS):
        run_economy(state, position, foggy)
    for position in range(REGIONS):
        resolve_cases(state.regions[position], foggy)
    start_outbreak(state, state.tick + 1)
    for position in range(REGIONS):
        publish_report(state.regions[position], state.tick + 1, foggy)


@inlined
def begin_week(region: Region) -> None:
    region.prevalence = per_million(region.infected, alive(region))
    region.accounts.aid_in = region.accounts.aid_out = 0


@inlined
def send_aid(state: State, sender: Region) -> None:
    for transfer in range(TRANSFERS):
        amount = sender.aid_amount[transfer]
        if amount:
            sender.accounts.aid_out += amount
            state.regions[sender.aid_to[transfer]].accounts.aid_in += amount


@inlined
def spread(state: State, position: int, leak: int, foggy: bool) -> None:
    region = state.regions[position]
    report, strain = region.report, u64(state.tick >= state.strain_week)
    transmission = LOCAL_TRANSMISSION[strain, u64(report.lockdown), u64(report.testing)]
    force = scaled(in_fog(transmission, region.luck.transmission, foggy), region.prevalence)
    for slot in range(SLOTS):
        traffic = TRAFFIC[slot, leak, u64(max(report.gates[slot], far_gate(state, position, slot)))]
        imported = scaled(traffic, scaled(neighbour(state, position, slot).prevalence, c.CROSS_REGION_TRANSMISSION))
        region.imported[slot] = scaled(region.susceptible, imported)
        force += imported
    region.new_infections = scaled(region.susceptible, min(c.FORCE_CAP, force))
    region.susceptible -= region.new_infections


@inlined
def run_economy(state: State, position: int, foggy: bool) -> None:
    region = state.regions[position]
    report, accounts = region.report, region.accounts
    multiplier = in_fog(c.SICKNESS_MULTIPLIER, region.luck.sickness, foggy)
    sickness = min(c.SICKNESS_CAP, scaled(per_million(ill(region), alive(region)), multiplier))
    output = scaled(scaled(alive(region), c.LOCKDOWN_OUTPUT[u64(report.lockdown)]), MILLION - sickness)
    accounts.gross_gdp = scaled(c.WEEKLY_GDP, output)
    spend = c.TESTING_COST[u64(report.testing)]
    for slot in range(SLOTS):
        spend += c.OWN_GATE_COST[u64(report.gates[slot])] + c.FAR_GATE_COST[u64(far_gate(state, position, slot))]
    accounts.spend = spend
    report.gdp += accounts.gross_gdp - spend + accounts.aid_in - accounts.aid_out


@inlined
def resolve_cases(region: Region, foggy: bool) -> None:
    load = per_million(ill(region), c.HOSPITAL_CAPACITY)
    overload = min(c.OVERLOAD_CAP, max(0, load - MILLION))
    resolved = scaled(region.infected, c.RESOLVE_RATE)
    deaths = scaled(resolved, in_fog(c.BASE_FATALITY + scaled(c.BASE_FATALITY, overload), region.luck.fatality, foggy))
    region.infected = ill(region) - resolved
    region.recovered += resolved - deaths
    region.report.dead += deaths
    region.accounts.deaths = deaths
    strained, overloaded, critical = c.HOSPITAL_BAND_LOADS
    region.accounts.hospital = (load >= strained) + (load >= overloaded) + (load >= critical)


@inlined
def start_outbreak(state: State, week: int) -> None:
    if week == state.outbreak_week:
        region = state.regions[state.outbreak]
        cases = min(state.outbreak_size, region.susceptible)
        region.susceptible -= cases
        region.infected += cases


@inlined
def publish_report(region: Region, week: int, foggy: bool) -> None:
    report, luck = region.report, region.luck
    report.confirmed = scaled(region.infected, share_detected(report.testing, luck.confirmed, foggy))
    report.confirmed_new = scaled(region.new_infections, share_detected(report.testing, luck.confirmed_new, foggy))
    report.rate = implied_rate(report.confirmed, report.testing, report.dead)
    row, previous = region.recent[u64(week % RECENT_WEEKS)], region.recent[u64((week - 1) % RECENT_WEEKS)]
    row.confirmed, row.confirmed_new = report.confirmed, report.confirmed_new
    row.dead, row.gdp = report.dead, report.gdp
    row.lockdown, row.testing = report.lockdown, report.testing
    row.peak_rate = max(previous.peak_rate, report.rate)


@inlined
def share_detected(testing: int, luck: int, foggy: bool) -> int:
    return c.DETECTION[u64(testing)] + (c.DETECTION_SWING[u64(testing)] * luck // MILLION if foggy else 0)


@inlined
def implied_rate(confirmed: int, testing: int, dead: int) -> int:
    """The prevalence that anyone can work out from a region's report."""
    return per_million(per_million(confirmed, c.DETECTION[u64(testing)]), c.POPULATION - dead)


@inlined
def alive(region: Region) -> int:
    return c.POPULATION - region.report.dead


@inlined
def ill(region: Region) -> int:
    """Everyone infected this week, before any case resolves."""
    return region.infected + region.new_infections


@inlined
def neighbour(state: State, position: int, slot: int) -> Region:
    return state.regions[u64(c.NEIGHBOUR[position, slot])]


@inlined
def far_gate(state: State, position: int, slot: int) -> int:
    return neighbour(state, position, slot).report.gates[c.FAR_SLOT[slot]]


@kernel
def score(state: State, seat: int) -> int:
    report = state.regions[state.position[seat]].report
    return report.gdp - c.DEATH_PENALTY * report.dead


@kernel
def measure(state: State, measures: Measures) -> None:
    for seat in range(REGIONS):
        report = state.regions[state.position[seat]].report
        measures.deaths[seat], measures.gdp[seat] = report.dead, report.gdp
        measure_deals(state.dealings[state.position[seat]], seat, measures)
