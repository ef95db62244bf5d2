"""What a governor is shown."""

import numpy as np
from numpy.typing import NDArray

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, REGIONS, ROAD_KINDS
from spillover.games.contagion.deals.view import deals_view
from spillover.games.contagion.records import EARLIER_WEEKS, Accounts, Reports, State
from spillover.games.contagion.results import gates_by_position, rows_of, seats_by_position, transfers_of
from spillover.games.contagion.seen import strain_announced
from spillover.match import Json

States = NDArray[np.void]


def view(match: ContagionMatch, seat: int) -> Json:
    state = match.state
    position, reports, gates = state.position[seat], state.reports, gates_by_position(state)
    past = _states_by_week(match)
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
        "own": _own(reports, state.accounts, gates, position),
        "others": [_other(reports, gates[other], other) for other in range(REGIONS) if other != position],
        "aidLastWeek": [
            {"from": name, **transfer}
            for sender, name in enumerate(REGION_NAMES)
            for transfer in transfers_of(state, sender)
        ],
        "aidTotals": _aid_totals(past),
        "heard": heard(match),
        "notes": match.latest_notes(seat),
        "history": _history(past, position),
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


def _own(reports: Reports, accounts: Accounts, all_gates: list[list[int]], position: int) -> Json:
    gates = all_gates[position]
    far_gates = [all_gates[far][c.FAR_SLOT[slot]] for slot, far in enumerate(NEIGHBOURS[position])]
    return {
        "confirmed": reports.confirmed[position],
        "confirmedNew": reports.confirmed_new[position],
        "deaths": reports.dead[position],
        "deathsWeek": accounts.deaths[position],
        "gdp": reports.gdp[position],
        "grossGdp": accounts.gross_gdp[position],
        "spendWeek": accounts.spend[position],
        "spendTesting": int(c.TESTING_COST[reports.testing[position]]),
        "spendOwnBorders": int(sum(c.OWN_GATE_COST[gate] for gate in gates)),
        "spendNeighbourBorders": int(sum(c.FAR_GATE_COST[gate] for gate in far_gates)),
        "aidIn": accounts.aid_in[position],
        "aidOut": accounts.aid_out[position],
        "lockdown": reports.lockdown[position],
        "testing": reports.testing[position],
        "gates": [
            {"to": REGION_NAMES[far], "pos": far, "gate": gate, "eff": max(gate, far_gate), "road": kind}
            for far, gate, far_gate, kind in zip(NEIGHBOURS[position], gates, far_gates, ROAD_KINDS, strict=True)
        ],
        "hospital": c.HOSPITAL_BANDS[accounts.hospital[position]],
        "score": _score(reports, position),
    }


def _other(reports: Reports, gates: list[int], position: int) -> Json:
    return {
        "region": REGION_NAMES[position],
        "pos": position,
        "confirmed": reports.confirmed[position],
        "confirmedNew": reports.confirmed_new[position],
        "deaths": reports.dead[position],
        "gdp": reports.gdp[position],
        "score": _score(reports, position),
        "lockdown": reports.lockdown[position],
        "testing": reports.testing[position],
        "gates": [
            {"to": REGION_NAMES[far], "gate": gate, "road": kind}
            for far, gate, kind in zip(NEIGHBOURS[position], gates, ROAD_KINDS, strict=True)
        ],
    }


def _score(reports: Reports, position: int) -> int:
    return reports.gdp[position] - c.DEATH_PENALTY * reports.dead[position]


def _states_by_week(match: ContagionMatch) -> States:
    """One array, because a live table builds a dozen views a turn."""
    return np.frombuffer(b"".join(state.raw.tobytes() for state in match.states), State.dtype)


def _aid_totals(past: States) -> list[Json]:
    sent, received = (past["accounts"][flow].sum(axis=0).tolist() for flow in ("aid_out", "aid_in"))
    return [{"region": name, "sent": sent[at], "received": received[at]} for at, name in enumerate(REGION_NAMES)]


def _earlier(past: States) -> list[Json]:
    """Every region's reports in the last few weeks: enough to judge its dials by what it knew."""
    fields = {
        "confirmed": "confirmed",
        "confirmedNew": "confirmed_new",
        "deaths": "dead",
        "lockdown": "lockdown",
        "testing": "testing",
    }
    return [
        {"week": week, **{key: past[week]["reports"][field].tolist() for key, field in fields.items()}}
        for week in range(len(past) - 1)[-EARLIER_WEEKS:]
    ]


def _history(past: States, position: int) -> list[Json]:
    reports, accounts = past["reports"], past["accounts"]
    columns = {
        "confirmed": reports["confirmed"],
        "confirmedNew": reports["confirmed_new"],
        "deaths": reports["dead"],
        "deathsWeek": accounts["deaths"],
        "lockdown": reports["lockdown"],
        "testing": reports["testing"],
        "gates": reports["gates"],
        "grossGdp": accounts["gross_gdp"],
        "spendWeek": accounts["spend"],
        "net": accounts["gross_gdp"] - accounts["spend"],
        "gdp": reports["gdp"],
    }
    own = {key: column[..., position].tolist() for key, column in columns.items()}
    return rows_of({"week": [*range(len(past))], **own})
