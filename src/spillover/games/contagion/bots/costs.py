"""Weighing what a measure costs against the infections that it prevents."""

import math

from spillover.games.contagion import constants as c
from spillover.games.contagion.constants import MILLION
from spillover.games.contagion.records import AnyReport
from spillover.games.contagion.rules import LOCAL_TRANSMISSION, TRAFFIC
from spillover.kernels import inlined, table, u64

LOCKDOWN_COST = [c.WEEKLY_GDP * (MILLION - output) // MILLION for output in c.LOCKDOWN_OUTPUT]
DIALS_COST = table([[lockdown + testing for testing in c.TESTING_COST] for lockdown in LOCKDOWN_COST])


@inlined
def estimate_cases(report: AnyReport, trust_in_new_cases: float) -> float:
    """New cases are a second opinion, and one that runs high just where the disease spreads faster than it should."""
    implied = cases_last_week(report) * (MILLION - c.RESOLVE_RATE + transmission_of(report))
    return report.rate + trust_in_new_cases * (implied - report.rate)


@inlined
def cases_last_week(report: AnyReport) -> float:
    """In millions: those that would have caused the new cases."""
    return report.confirmed_new * MILLION / c.DETECTION[u64(report.testing)] / transmission_of(report)


@inlined
def transmission_of(report: AnyReport) -> int:
    return LOCAL_TRANSMISSION[0, u64(report.lockdown), u64(report.testing)]


@inlined
def full_cost(lockdown: int, testing: int, threat: float) -> float:
    """A week of these dials, and what they let through. `threat` is the price of all that could be passed on."""
    harm = threat * (LOCAL_TRANSMISSION[0, lockdown, testing] / MILLION)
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
