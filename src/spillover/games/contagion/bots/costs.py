"""Weighing what a measure costs against the infections that it prevents."""

import math

from spillover.games.contagion import constants as c
from spillover.games.contagion.constants import MILLION
from spillover.games.contagion.records import Figures
from spillover.games.contagion.rules import TRAFFIC, products
from spillover.kernels import inlined, table, u64

LOCAL_TRANSMISSION = products(c.TRANSMISSION, c.TESTING_FACTOR)  # by lockdown and testing
LOCKDOWN_COST = [c.WEEKLY_GDP * (MILLION - output) // MILLION for output in c.LOCKDOWN_OUTPUT]
DIALS_COST = table([[lockdown + testing for testing in c.TESTING_COST] for lockdown in LOCKDOWN_COST])


@inlined
def estimate_cases(reports: Figures, position: int, trust_in_new_cases: float) -> float:
    """New cases are a second opinion, and one that runs high just where the disease spreads faster than it should."""
    implied = cases_last_week(reports, position) * (MILLION - c.RESOLVE_RATE + transmission_of(reports, position))
    return reports.rate[position] + trust_in_new_cases * (implied - reports.rate[position])


@inlined
def cases_last_week(reports: Figures, position: int) -> float:
    """In millions: those that would have caused the new cases."""
    new_cases = reports.confirmed_new[position] * MILLION / c.DETECTION[u64(reports.testing[position])]
    return new_cases / transmission_of(reports, position)


@inlined
def transmission_of(reports: Figures, position: int) -> int:
    return LOCAL_TRANSMISSION[u64(reports.lockdown[position]), u64(reports.testing[position])]


@inlined
def full_cost(lockdown: int, testing: int, threat: float) -> float:
    """A week of these dials, and what they let through. `threat` is the price of all that could be passed on."""
    harm = threat * (LOCAL_TRANSMISSION[lockdown, testing] / MILLION)
    return DIALS_COST[lockdown, testing] + harm


@inlined
def cheapest_dials(threat: float, least_lockdown: int, least_testing: int) -> tuple[int, int]:
    least, cheapest = math.inf, (0, 0)
    for lockdown in range(c.MAX_LOCKDOWN + 1):  # fixed bounds, so that the loops unroll and the tables fold
        for testing in range(c.MAX_TESTING + 1):
            cost = full_cost(lockdown, testing, threat)
            if (cost < least) & (lockdown >= least_lockdown) & (testing >= least_testing):
                least, cheapest = cost, (lockdown, testing)
    return cheapest


@inlined
def cheapest_gate(leak: int, slot: int, far_gate: int, threat: float) -> int:
    """A neighbour is expected to keep its gate, and nothing is gained by matching it."""
    least, cheapest = math.inf, 0
    for gate in range(c.MAX_GATE + 1):
        cost = c.OWN_GATE_COST[gate] + threat * (TRAFFIC[slot, u64(leak), u64(max(gate, far_gate))] / MILLION)
        if cost < least:
            least, cheapest = cost, gate
    return cheapest
