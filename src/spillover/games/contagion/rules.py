"""One week of Contagion, for all regions at once. Every division rounds down, and their order is part of the rules."""

import numpy as np

from spillover.games.contagion import constants as c
from spillover.games.contagion import fog
from spillover.games.contagion.constants import MILLION, REGIONS, SLOTS, TRANSFERS
from spillover.games.contagion.deals.rules import judge_deals, make_deals, measure_deals
from spillover.games.contagion.records import RECENT_WEEKS, Action, Measures, State
from spillover.games.contagion.regions import at_far_gate, at_level, down_the_road, full, load, per_million, scaled
from spillover.kernels import EventLog, Ints, copy_into, inlined, kernel, table, u64
from spillover.kernels.lanes import Lanes, bits, replaced, store, whole


def products(amounts: Ints, rates: Ints) -> Ints:
    """A table of each amount `scaled` by each rate."""
    return table(np.multiply.outer(amounts.tolist(), rates.tolist()) // MILLION)


TRANSMISSION = products(table([MILLION, c.STRAIN_MULTIPLIER]), c.TRANSMISSION)  # by strain and lockdown
TRAFFIC = products(c.MOBILITY, c.PASSAGE)  # by slot, leak and gate


@inlined
def latch(state: State, seat: int, action: Action) -> bool:
    """Set a region's dials, fit its aid to what it can spare, and take down its deals. Tells whether any was cut."""
    position, reports, cut = u64(state.position[seat]), state.reports, False
    reports.lockdown[position], reports.testing[position] = action.lockdown, action.testing
    for slot in range(SLOTS):
        if action.gates[slot] != c.KEEP_GATE:
            reports.gates[slot, position] = action.gates[slot]
    if sum(action.aid_amount) or state.accounts.aid_out[position]:  # last week's has to be struck out
        cut |= fit_aid(state, position, action)
    if state.deals and (action.pledge_weeks or sum(action.offer_amount)):
        cut |= make_deals(state, state.position[seat], action)
    return cut


@inlined
def fit_aid(state: State, position: int, action: Action) -> bool:
    budget, sent = max(0, min(c.WEEKLY_AID, state.reports.gdp[position])), 0
    for transfer in range(TRANSFERS):
        amount = min(action.aid_amount[transfer], budget - sent)
        state.aid_to[transfer, position], state.aid_amount[transfer, position] = action.aid_to[transfer], amount
        sent += amount
    state.accounts.aid_out[position] = sent
    return sent < sum(action.aid_amount)


@kernel
def resolve_week(state: State, log: EventLog | None) -> bool:
    """`foggy` goes down as a constant, so that the compiler makes a week without fog's steps."""
    deliver_aid(state)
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
    infected, alive = load(state.infected), c.POPULATION - load(state.reports.dead)
    new_infections = spread(state, per_million(infected, alive), foggy)
    ill = infected + new_infections
    pay_for_measures(state)
    resolved, deaths = resolve_cases(state, infected, ill, foggy)
    run_economy(state, ill, alive, foggy)
    open_week(state, state.tick + 1, ill - resolved, new_infections, alive - deaths, foggy)


@inlined
def open_week(state: State, week: int, infected: Lanes, new_infections: Lanes, alive: Lanes, foggy: bool) -> None:
    if week == state.outbreak_week:
        infected += start_outbreak(state)
    publish_reports(state, infected, new_infections, alive, foggy)
    store(state.infected, infected)
    store(state.new_infections, new_infections)
    remember_reports(state, week)


@inlined
def deliver_aid(state: State) -> None:
    aid_in = state.accounts.aid_in
    store(aid_in, full(0))
    if bits(load(state.accounts.aid_out) > 0):
        for sender in range(REGIONS):
            for transfer in range(TRANSFERS):
                aid_in[u64(state.aid_to[transfer, sender])] += state.aid_amount[transfer, sender]


@inlined
def spread(state: State, prevalence: Lanes, foggy: bool) -> Lanes:
    """Gives the new infections."""
    reports, susceptible = state.reports, load(state.susceptible)
    transmission = at_level(TRANSMISSION[u64(state.tick >= state.strain_week)], reports.lockdown)
    transmission = scaled(transmission, at_level(c.TESTING_FACTOR, reports.testing))
    force = scaled(in_fog(transmission, state.luck.transmission, foggy), prevalence)
    exported = scaled(prevalence, c.CROSS_REGION_TRANSMISSION)
    for slot in range(SLOTS):
        by_gate = TRAFFIC[slot, u64(state.leak)]
        traffic = min(at_level(by_gate, reports.gates[slot]), at_far_gate(by_gate, reports.gates, slot))
        imported = scaled(traffic, down_the_road(exported, slot))
        force += imported
        store(state.imported, slot, scaled(imported, susceptible))
    new_infections = scaled(min(c.FORCE_CAP, force), susceptible)
    store(state.susceptible, susceptible - new_infections)
    return new_infections


@inlined
def pay_for_measures(state: State) -> None:
    reports = state.reports
    spend = at_level(c.TESTING_COST, reports.testing)
    for slot in range(SLOTS):
        spend += at_level(c.OWN_GATE_COST, reports.gates[slot]) + at_far_gate(c.FAR_GATE_COST, reports.gates, slot)
    store(state.accounts.spend, spend)


@inlined
def resolve_cases(state: State, infected: Lanes, ill: Lanes, foggy: bool) -> tuple[Lanes, Lanes]:
    """Gives the cases that end, and the deaths among them."""
    pressure = per_million(ill, c.HOSPITAL_CAPACITY)
    overload = min(c.OVERLOAD_CAP, max(pressure - MILLION, 0))
    fatality = in_fog(c.BASE_FATALITY + scaled(overload, c.BASE_FATALITY), state.luck.fatality, foggy)
    resolved = scaled(infected, c.RESOLVE_RATE)
    deaths = scaled(fatality, resolved)
    store(state.accounts.deaths, deaths)
    store(state.reports.dead, load(state.reports.dead) + whole(deaths))
    store(state.recovered, load(state.recovered) + whole(resolved - deaths))
    store(state.accounts.hospital, hospital_band(whole(pressure)))
    return resolved, deaths


@inlined
def hospital_band(pressure: Lanes) -> Lanes:
    strained, overloaded, critical = c.HOSPITAL_BAND_LOADS
    return (pressure >= strained) + (pressure >= overloaded) + (pressure >= critical)


@inlined
def run_economy(state: State, ill: Lanes, alive: Lanes, foggy: bool) -> None:
    reports, accounts = state.reports, state.accounts
    multiplier = in_fog(c.SICKNESS_MULTIPLIER, state.luck.sickness, foggy)
    sickness = min(c.SICKNESS_CAP, scaled(per_million(ill, alive), multiplier))
    working = scaled(at_level(c.LOCKDOWN_OUTPUT, reports.lockdown), alive)
    store(accounts.gross_gdp, scaled(scaled(MILLION - sickness, working), c.WEEKLY_GDP))
    net = load(accounts.gross_gdp) - load(accounts.spend) + load(accounts.aid_in) - load(accounts.aid_out)
    store(reports.gdp, load(reports.gdp) + net)


@inlined
def start_outbreak(state: State) -> Lanes:
    """Gives its cases."""
    cases = min(state.outbreak_size, state.susceptible[state.outbreak])
    state.susceptible[state.outbreak] -= cases
    return replaced(full(0), state.outbreak, cases)


@inlined
def publish_reports(state: State, infected: Lanes, new_infections: Lanes, alive: Lanes, foggy: bool) -> None:
    reports, luck = state.reports, state.luck
    confirmed = scaled(infected, share_detected(reports.testing, luck.confirmed, foggy))
    store(reports.rate, implied_rate(confirmed, at_level(c.DETECTION, reports.testing), alive))
    store(reports.confirmed, confirmed)
    store(reports.confirmed_new, scaled(new_infections, share_detected(reports.testing, luck.confirmed_new, foggy)))


@inlined
def remember_reports(state: State, week: int) -> None:
    latest, before = u64(week % RECENT_WEEKS), u64((week - 1) % RECENT_WEEKS)
    store(state.peak_rate, latest, max(load(state.peak_rate, before), load(state.reports.rate)))
    copy_into(state.recent[latest], state.reports)


@inlined
def in_fog(rate: Lanes, luck: Ints, foggy: bool) -> Lanes:
    return scaled(rate, load(luck)) if foggy else rate


@inlined
def share_detected(testing: Ints, luck: Ints, foggy: bool) -> Lanes:
    """Luck goes from -MILLION, and `scaled` takes nothing negative, so the swing is counted from its low end."""
    usual, swing = at_level(c.DETECTION, testing), at_level(c.DETECTION_SWING, testing)
    return usual - swing + scaled(swing, MILLION + load(luck)) if foggy else usual


@inlined
def implied_rate(confirmed: Lanes, detection: Lanes, alive: Lanes) -> Lanes:
    """The prevalence that anyone can work out from a region's report."""
    return per_million(per_million(confirmed, detection), alive)


@kernel
def score(state: State, seat: int) -> int:
    position = state.position[seat]
    return state.reports.gdp[position] - c.DEATH_PENALTY * state.reports.dead[position]


@kernel
def measure(state: State, measures: Measures) -> None:
    for seat in range(REGIONS):
        position = state.position[seat]
        measures.deaths[seat], measures.gdp[seat] = state.reports.dead[position], state.reports.gdp[position]
        measure_deals(state.dealings[position], seat, measures)
