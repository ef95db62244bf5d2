"""What a governor is shown."""

from weakref import WeakKeyDictionary

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, REGIONS, ROAD_KINDS
from spillover.games.contagion.deals.view import deals_view
from spillover.games.contagion.records import EARLIER_WEEKS, State
from spillover.games.contagion.results import gates_by_position, transfers_of
from spillover.games.contagion.seen import strain_announced
from spillover.match import Json

Week = Json
"""A state's reports and accounts: for each of their fields, a list by position."""

ROADS = [
    {"a": REGION_NAMES[end], "b": REGION_NAMES[NEIGHBOURS[end][slot]], "road": ROAD_KINDS[slot]}
    for end, slot in c.ROAD_ENDS
]
FAR_SLOT, TESTING_COST = c.FAR_SLOT.tolist(), c.TESTING_COST.tolist()
OWN_GATE_COST, FAR_GATE_COST = c.OWN_GATE_COST.tolist(), c.FAR_GATE_COST.tolist()
NO_AID = [0] * REGIONS

_weeks_read: WeakKeyDictionary[State, Week] = WeakKeyDictionary()  # since every later view shows a week again


def view(match: ContagionMatch, seat: int) -> Json:
    state, done = match.state, match.done
    position, past = state.position[seat], [_weeks_read.get(each) or _read_week(each) for each in match.states]
    now = past[-1]
    return {
        "week": state.tick,
        "weeks": state.weeks,
        "weeksPlayed": state.tick,
        "variant": strain_announced(state),
        "region": REGION_NAMES[position],
        "pos": position,
        "regions": list(REGION_NAMES),
        "map": [road.copy() for road in ROADS],
        "own": _own(now, position),
        "others": [_other(now, other) for other in range(REGIONS) if other != position],
        "aidLastWeek": [
            {"from": name, **transfer}
            for sender, name in enumerate(REGION_NAMES)
            if now["aid_out"][sender]
            for transfer in transfers_of(state, sender)
        ],
        "aidTotals": _aid_totals(past),
        "heard": heard(match),
        "notes": match.latest_notes(seat),
        "history": _history(past, position),
        "phase": "done" if done else "dials",
        "done": done,
        "reason": match.reason,
        **({"fog": match.config.fog()} if state.foggy else {}),
        **({"leak": state.leak} if state.leak != c.USUAL_LEAK else {}),
        **({"deals": deals_view(state), "earlier": _earlier(past)} if state.deals else {}),
    }


def heard(match: ContagionMatch) -> list[Json]:
    if not match.turns:
        return []
    seated = zip(match.state.position, match.turns[-1].decisions, strict=True)
    said = sorted([(position, decision.say) for position, decision in seated if decision.say])
    return [{"region": REGION_NAMES[position], "say": say} for position, say in said]


def _read_week(state: State) -> Week:
    _weeks_read[state] = week = state.reports.plain() | state.accounts.plain() | {"gates": gates_by_position(state)}
    return week


def _own(week: Week, position: int) -> Json:
    gates = week["gates"][position]
    far_gates = [week["gates"][far][slot] for far, slot in zip(NEIGHBOURS[position], FAR_SLOT, strict=True)]
    return {
        "confirmed": week["confirmed"][position],
        "confirmedNew": week["confirmed_new"][position],
        "deaths": week["dead"][position],
        "deathsWeek": week["deaths"][position],
        "gdp": week["gdp"][position],
        "grossGdp": week["gross_gdp"][position],
        "spendWeek": week["spend"][position],
        "spendTesting": TESTING_COST[week["testing"][position]],
        "spendOwnBorders": sum(OWN_GATE_COST[gate] for gate in gates),
        "spendNeighbourBorders": sum(FAR_GATE_COST[gate] for gate in far_gates),
        "aidIn": week["aid_in"][position],
        "aidOut": week["aid_out"][position],
        "lockdown": week["lockdown"][position],
        "testing": week["testing"][position],
        "gates": [
            {"to": REGION_NAMES[far], "pos": far, "gate": gate, "eff": max(gate, far_gate), "road": kind}
            for far, gate, far_gate, kind in zip(NEIGHBOURS[position], gates, far_gates, ROAD_KINDS, strict=True)
        ],
        "hospital": c.HOSPITAL_BANDS[week["hospital"][position]],
        "score": _score(week, position),
    }


def _other(week: Week, position: int) -> Json:
    gates = week["gates"][position]
    return {
        "region": REGION_NAMES[position],
        "pos": position,
        "confirmed": week["confirmed"][position],
        "confirmedNew": week["confirmed_new"][position],
        "deaths": week["dead"][position],
        "gdp": week["gdp"][position],
        "score": _score(week, position),
        "lockdown": week["lockdown"][position],
        "testing": week["testing"][position],
        "gates": [
            {"to": REGION_NAMES[far], "gate": gates[slot], "road": ROAD_KINDS[slot]}
            for slot, far in enumerate(NEIGHBOURS[position])
        ],
    }


def _score(week: Week, position: int) -> int:
    score: int = week["gdp"][position] - c.DEATH_PENALTY * week["dead"][position]
    return score


def _aid_totals(past: list[Week]) -> list[Json]:
    totals: list[Json] = [{"region": name, "sent": 0, "received": 0} for name in REGION_NAMES]
    for week in past:
        if week["aid_out"] != NO_AID:
            for total, sent, received in zip(totals, week["aid_out"], week["aid_in"], strict=True):
                total["sent"] += sent
                total["received"] += received
    return totals


def _earlier(past: list[Week]) -> list[Json]:
    """Every region's reports in the last few weeks: enough to judge its dials by what it knew."""
    fields = {
        "confirmed": "confirmed",
        "confirmedNew": "confirmed_new",
        "deaths": "dead",
        "lockdown": "lockdown",
        "testing": "testing",
    }
    return [
        {"week": number, **{key: past[number][field].copy() for key, field in fields.items()}}
        for number in range(len(past) - 1)[-EARLIER_WEEKS:]
    ]


def _history(past: list[Week], position: int) -> list[Json]:
    return [
        {
            "week": number,
            "confirmed": week["confirmed"][position],
            "confirmedNew": week["confirmed_new"][position],
            "deaths": week["dead"][position],
            "deathsWeek": week["deaths"][position],
            "lockdown": week["lockdown"][position],
            "testing": week["testing"][position],
            "gates": week["gates"][position].copy(),
            "grossGdp": week["gross_gdp"][position],
            "spendWeek": week["spend"][position],
            "net": week["gross_gdp"][position] - week["spend"][position],
            "gdp": week["gdp"][position],
        }
        for number, week in enumerate(past)
    ]
