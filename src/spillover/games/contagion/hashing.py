"""Contagion's running hash. The original game has none, so this one is Spillover's own."""

from spillover.games.contagion.constants import OFFERS, REGIONS, SLOTS, USUAL_LEAK
from spillover.games.contagion.deals.records import Terms
from spillover.games.contagion.records import State
from spillover.kernels import i64, inlined, kernel, u64

FNV_OFFSET, FNV_PRIME = u64(0xCBF29CE484222325), u64(0x100000001B3)


@kernel
def update_hash(state: State) -> None:
    running = fold(state.hash if state.tick else FNV_OFFSET, state.tick)
    running = fold(running, state.strain_week)
    reports, accounts = state.reports, state.accounts
    people = state.susceptible, state.infected, state.recovered, reports.dead, reports.confirmed
    for position in range(REGIONS):
        running = fold(running, state.position[position])
        for column in (*people, reports.gdp, accounts.aid_in, accounts.aid_out):
            running = fold(running, column[position])
        running = fold(fold(running, reports.lockdown[position]), reports.testing[position])
        for slot in range(SLOTS):
            running = fold(running, reports.gates[slot, position])
    if state.foggy:
        running = fold_fog(running, state)
    if state.leak != USUAL_LEAK:
        running = fold(running, state.leak)
    state.hash = fold_deals(running, state) if state.deals else running


@inlined
def fold_fog(running: int, state: State) -> int:
    """The stream and the two noise levels decide all weekly luck, so they stand for it."""
    for setting in (state.outbreak, state.outbreak_week, state.outbreak_size):
        running = fold(running, setting)
    running = fold(fold(running, state.report_noise), state.outcome_noise)
    running = fold(fold(running, state.stream[0]), state.stream[1])
    for position in range(REGIONS):
        running = fold(fold(running, state.luck.transmission[position]), state.reports.confirmed_new[position])
    return running


@inlined
def fold_deals(running: int, state: State) -> int:
    """What has just been settled shows in the track record."""
    for position in range(REGIONS):
        dealings = state.dealings[position]
        pledge, record = dealings.pledge, dealings.record
        running = fold(fold(fold_terms(running, pledge), pledge.first_week), pledge.last_week)
        for index in range(OFFERS):
            for offer in (dealings.offers[index], dealings.answered_offers[index]):
                running = fold(fold(fold_terms(running, offer), offer.to), offer.amount)
        for count in (record.pledges_kept, record.pledges_broken, record.offers_paid, record.offers_defaulted):
            running = fold(running, count)
    return running


@inlined
def fold_terms(running: int, terms: Terms) -> int:
    return fold(fold(fold(running, terms.status), terms.lockdown), terms.testing)


@inlined
def fold(running: int, value: int) -> int:
    """FNV-1a, a 64-bit word at a time, with the high half mixed back down."""
    running = (running ^ u64(i64(value))) * FNV_PRIME
    return running ^ running >> u64(32)
