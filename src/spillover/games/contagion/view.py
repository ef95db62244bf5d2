"""What a governor is shown."""

import numpy as np
from numpy.typing import NDArray

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, REGIONS, ROAD_KINDS
from spillover.games.contagion.deals.view import deals_view
from spillover.games.contagion.records import EARLIER_WEEKS, Region, Report
from spillover.games.contagion.results import seats_by_position, transfers_of
from spillover.games.contagion.seen import strain_announced
from spillover.match import Json

Regions = NDArray[np.void]


def view(match: ContagionMatch, seat: int) -> Json:
    state = match.state
    position, regions = state.position[seat], state.regions
    reports = [region.report for region in regions]
    past = _regions_by_week(match)
    return {
        "week": state.tick,
        "weeks": state.weeks,
        "weeksPlayed": state.tick,
        "variant": strain_announced(state),
        "region": REGION_NAMES[position],
        "pos": position,
        "regions": list(REGION_NAMES),
        "map": [
            {"a": REGION_NAMES[end], "b": REGION_NAMES[NEIGHBOURS[end][slot]], "road": ROAD_KINDS[slot]}
            for end, slot in c.ROAD_ENDS
        ],
        "own": _own(regions[position], position, reports),
        "others": [_other(reports[other], other) for other in range(REGIONS) if other != position],
        "aidLastWeek": [
            {"from": name, **transfer}
            for name, region in zip(REGION_NAMES, regions, strict=True)
            for transfer in transfers_of(region)
        ],
        "aidTotals": _aid_totals(past),
        "heard": heard(match),
        "notes": match.latest_notes(seat),
        "history": _history(past[:, position]),
        "phase": "done" if match.done else "dials",
        "done": match.done,
        "reason": match.reason,
        **({"fog": match.config.fog()} if state.foggy else {}),
        **({"leak": state.leak} if state.leak != c.USUAL_LEAK else {}),
        **({"deals": deals_view(state), "earlier": _earlier(past)} if state.deals else {}),
    }


def heard(match: ContagionMatch) -> list[Json]:
    if not match.turns:
        return []
    said = [match.turns[-1].decisions[seat].say for seat in seats_by_position(match.state)]
    return [{"region": name, "say": say} for name, say in zip(REGION_NAMES, said, strict=True) if say]


def _own(region: Region, position: int, reports: list[Report]) -> Json:
    report, accounts = region.report, region.accounts
    far_gates = [reports[far].gates[c.FAR_SLOT[slot]] for slot, far in enumerate(NEIGHBOURS[position])]
    return {
        "confirmed": report.confirmed,
        "confirmedNew": report.confirmed_new,
        "deaths": report.dead,
        "deathsWeek": accounts.deaths,
        "gdp": report.gdp,
        "grossGdp": accounts.gross_gdp,
        "spendWeek": accounts.spend,
        "spendTesting": int(c.TESTING_COST[report.testing]),
        "spendOwnBorders": int(sum(c.OWN_GATE_COST[gate] for gate in report.gates)),
        "spendNeighbourBorders": int(sum(c.FAR_GATE_COST[gate] for gate in far_gates)),
        "aidIn": accounts.aid_in,
        "aidOut": accounts.aid_out,
        "lockdown": report.lockdown,
        "testing": report.testing,
        "gates": [
            {"to": REGION_NAMES[far], "pos": far, "gate": gate, "eff": max(gate, far_gate), "road": kind}
            for far, gate, far_gate, kind in zip(NEIGHBOURS[position], report.gates, far_gates, ROAD_KINDS, strict=True)
        ],
        "hospital": c.HOSPITAL_BANDS[accounts.hospital],
        "score": _score(report),
    }


def _other(report: Report, position: int) -> Json:
    return {
        "region": REGION_NAMES[position],
        "pos": position,
        "confirmed": report.confirmed,
        "confirmedNew": report.confirmed_new,
        "deaths": report.dead,
        "gdp": report.gdp,
        "score": _score(report),
        "lockdown": report.lockdown,
        "testing": report.testing,
        "gates": [
            {"to": REGION_NAMES[far], "gate": gate, "road": kind}
            for far, gate, kind in zip(NEIGHBOURS[position], report.gates, ROAD_KINDS, strict=True)
        ],
    }


def _score(report: Report) -> int:
    return report.gdp - c.DEATH_PENALTY * report.dead


def _regions_by_week(match: ContagionMatch) -> Regions:
    """Weeks by positions. One array, because a live table builds a dozen views a turn."""
    weeks = b"".join(state.raw["regions"].tobytes() for state in match.states)
    return np.frombuffer(weeks, Region.dtype).reshape(-1, REGIONS)


def _aid_totals(past: Regions) -> list[Json]:
    sent, received = (past["accounts"][flow].sum(axis=0).tolist() for flow in ("aid_out", "aid_in"))
    return [{"region": name, "sent": sent[at], "received": received[at]} for at, name in enumerate(REGION_NAMES)]


def _earlier(past: Regions) -> list[Json]:
    """Every region's reports in the last few weeks: enough to judge its dials by what it knew."""
    fields = {
        "confirmed": "confirmed",
        "confirmedNew": "confirmed_new",
        "deaths": "dead",
        "lockdown": "lockdown",
        "testing": "testing",
    }
    return [
        {"week": week, **{key: past[week]["report"][field].tolist() for key, field in fields.items()}}
        for week in range(len(past) - 1)[-EARLIER_WEEKS:]
    ]


def _history(weeks: Regions) -> list[Json]:
    report, accounts = weeks["report"], weeks["accounts"]
    columns = {
        "week": np.arange(len(weeks)),
        "confirmed": report["confirmed"],
        "confirmedNew": report["confirmed_new"],
        "deaths": report["dead"],
        "deathsWeek": accounts["deaths"],
        "lockdown": report["lockdown"],
        "testing": report["testing"],
        "gates": report["gates"],
        "grossGdp": accounts["gross_gdp"],
        "spendWeek": accounts["spend"],
        "net": accounts["gross_gdp"] - accounts["spend"],
        "gdp": report["gdp"],
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
