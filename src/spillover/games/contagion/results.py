"""What an episode came to: its results and its events."""

from typing import Any

from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, REGIONS
from spillover.games.contagion.deals.view import deal_events, deal_results
from spillover.games.contagion.records import State
from spillover.match import Decision, Json


def results(match: ContagionMatch) -> Json:
    state = match.state
    gdp, dead = ([column[at] for at in state.position] for column in (state.reports.gdp, state.reports.dead))
    return {
        "names": [player.name for player in match.players],
        "scores": match.scores,
        "gdp": gdp,
        "deaths": dead,
        "regions": aliases(match),
        "weeks": state.tick,
        "maxWeeks": state.weeks,
        "totalDeaths": sum(dead),
        "totalGdp": sum(gdp),
        "reason": match.reason,
        **(deal_results(state) if state.deals else {}),
    }


def aliases(match: ContagionMatch) -> list[str]:
    return [REGION_NAMES[position] for position in match.state.position]


def headline(match: ContagionMatch) -> str:
    state = match.state
    cases, dead = sum(state.reports.confirmed), sum(state.reports.dead)
    return f"Week {state.tick} of {state.weeks}: {cases:,} confirmed cases, {dead:,} dead"


def rows_of(columns: dict[str, list[Any]]) -> list[Json]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def gates_by_position(state: State) -> list[list[int]]:
    return [list(gates) for gates in zip(*state.reports.gates.tolist(), strict=True)]


def transfers_of(state: State, position: int) -> list[Json]:
    transfers = zip(*(state.raw[field][:, position].tolist() for field in ("aid_to", "aid_amount")), strict=True)
    return [{"to": REGION_NAMES[to], "amount": amount} for to, amount in transfers if amount]


def events(match: ContagionMatch) -> list[Json]:
    log = [{"kind": "start"}, _week_event(match.opening)]
    notes = [""] * REGIONS
    for turn in match.turns:
        for seat, decision in enumerate(turn.decisions):
            notes[seat] = decision.notes or notes[seat]
            log.append(_dial_event(turn.state, seat, decision, notes[seat]))
        log += deal_events(turn.state) if match.config.deals else ()
        log.append(_week_event(turn.state))
    if match.done:
        log.append({"kind": "end", "week": match.state.tick, "text": match.reason})
    return log


def _week_event(state: State) -> Json:
    regions = rows_of(_region_columns(state))
    return {"kind": "week", "week": state.tick, "variant": state.tick >= state.strain_week, "regions": regions}


def _region_columns(state: State) -> dict[str, list[Any]]:
    reports, accounts = state.reports, state.accounts
    return {
        "susceptible": state.susceptible.tolist(),
        "infected": state.infected.tolist(),
        "recovered": state.recovered.tolist(),
        "dead": reports.dead.tolist(),
        "gdp": reports.gdp.tolist(),
        "lockdown": reports.lockdown.tolist(),
        "testing": reports.testing.tolist(),
        "gates": gates_by_position(state),
        "newInfections": state.new_infections.tolist(),
        "deathsWeek": accounts.deaths.tolist(),
        "confirmed": reports.confirmed.tolist(),
        "confirmedNew": reports.confirmed_new.tolist(),
        "grossGdp": accounts.gross_gdp.tolist(),
        "spendWeek": accounts.spend.tolist(),
        "aidIn": accounts.aid_in.tolist(),
        "aidOut": accounts.aid_out.tolist(),
        "hospital": accounts.hospital.tolist(),
    }


def _dial_event(after: State, seat: int, decision: Decision, notes: str) -> Json:
    position = after.position[seat]
    roads = zip(NEIGHBOURS[position], gates_by_position(after)[position], strict=True)
    return {
        "kind": "dial",
        "week": after.tick - 1,
        "seat": seat,
        "pos": position,
        "region": REGION_NAMES[position],
        "lockdown": after.reports.lockdown[position],
        "testing": after.reports.testing[position],
        "borders": [{"to": REGION_NAMES[far], "gate": gate} for far, gate in roads],
        "aid": transfers_of(after, position),
        **({"say": decision.say} if decision.say else {}),
        "scripted": decision.source in ("bot", "fallback"),
        "corrected": decision.corrected,
        **({"text": notes} if notes else {}),
    }
