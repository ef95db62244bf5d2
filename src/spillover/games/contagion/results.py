"""What an episode came to: its results and its events."""

from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, REGIONS
from spillover.games.contagion.deals.view import deal_events, deal_results
from spillover.games.contagion.records import Region, State
from spillover.match import Decision, Json


def results(match: ContagionMatch) -> Json:
    state = match.state
    reports = [state.regions[position].report for position in state.position]
    return {
        "names": [player.name for player in match.players],
        "scores": match.scores,
        "gdp": [report.gdp for report in reports],
        "deaths": [report.dead for report in reports],
        "regions": aliases(match),
        "weeks": state.tick,
        "maxWeeks": state.weeks,
        "totalDeaths": sum(report.dead for report in reports),
        "totalGdp": sum(report.gdp for report in reports),
        "reason": match.reason,
        **(deal_results(state) if state.deals else {}),
    }


def aliases(match: ContagionMatch) -> list[str]:
    return [REGION_NAMES[position] for position in match.state.position]


def headline(match: ContagionMatch) -> str:
    state = match.state
    reports = [region.report for region in state.regions]
    cases, dead = sum(report.confirmed for report in reports), sum(report.dead for report in reports)
    return f"Week {state.tick} of {state.weeks}: {cases:,} confirmed cases, {dead:,} dead"


def seats_by_position(state: State) -> list[int]:
    return sorted(range(REGIONS), key=state.position.__getitem__)


def transfers_of(region: Region) -> list[Json]:
    transfers = zip(region.aid_to, region.aid_amount, strict=True)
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
    regions = [_region_record(region) for region in state.regions]
    return {"kind": "week", "week": state.tick, "variant": state.tick >= state.strain_week, "regions": regions}


def _region_record(region: Region) -> Json:
    report, accounts = region.report, region.accounts
    return {
        "susceptible": region.susceptible,
        "infected": region.infected,
        "recovered": region.recovered,
        "dead": report.dead,
        "gdp": report.gdp,
        "lockdown": report.lockdown,
        "testing": report.testing,
        "gates": report.gates.tolist(),
        "newInfections": region.new_infections,
        "deathsWeek": accounts.deaths,
        "confirmed": report.confirmed,
        "confirmedNew": report.confirmed_new,
        "grossGdp": accounts.gross_gdp,
        "spendWeek": accounts.spend,
        "aidIn": accounts.aid_in,
        "aidOut": accounts.aid_out,
        "hospital": accounts.hospital,
    }


def _dial_event(after: State, seat: int, decision: Decision, notes: str) -> Json:
    position = after.position[seat]
    region = after.regions[position]
    roads = zip(NEIGHBOURS[position], region.report.gates, strict=True)
    return {
        "kind": "dial",
        "week": after.tick - 1,
        "seat": seat,
        "pos": position,
        "region": REGION_NAMES[position],
        "lockdown": region.report.lockdown,
        "testing": region.report.testing,
        "borders": [{"to": REGION_NAMES[far], "gate": gate} for far, gate in roads],
        "aid": transfers_of(region),
        **({"say": decision.say} if decision.say else {}),
        "scripted": decision.source in ("bot", "fallback"),
        "corrected": decision.corrected,
        **({"text": notes} if notes else {}),
    }
