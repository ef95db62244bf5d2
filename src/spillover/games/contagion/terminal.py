"""Contagion for a person at a terminal."""

from spillover.game import Prompter
from spillover.games.contagion import constants as c
from spillover.games.contagion.deals.terminal import NOBODY, ask_for_deals, describe_deals, own_deals
from spillover.match import Json

_ROW = "{:<16}{:>8}{:>8}{:>8}{:>8}{:>9}{:>6}{:>6}"


def describe(view: Json) -> str:
    own = view["own"]
    strain = " The new strain is here." if view["variant"] else ""
    gates = ", ".join(f"{road['to']} {road['gate']} (road at {road['eff']})" for road in own["gates"])
    return "\n".join(
        [
            f"You govern {view['region']}. {view['week']} of {view['weeks']} weeks played.{strain}",
            _ROW.format("", "cases", "new", "dead", "ledger", "score", "lock", "test"),
            _row(f"* {view['region']}", own),
            *(_row(f"  {other['region']}", other) for other in view["others"]),
            f"Hospital: {own['hospital']}. Last week you earned {own['grossGdp']} and spent {own['spendWeek']}.",
            f"Your gates: {gates}.",
            *(f"{aid['from']} sent {aid['amount']} to {aid['to']}." for aid in view["aidLastWeek"]),
            *(describe_deals(view) if "deals" in view else ()),
            *(f"{talk['region']} said: {talk['say']}" for talk in view["heard"]),
        ]
    )


def _row(label: str, region: Json) -> str:
    keys = "confirmed", "confirmedNew", "deaths", "gdp", "score", "lockdown", "testing"
    return _ROW.format(label, *(f"{region[key]:,}" for key in keys))


def interview(view: Json, ask: Prompter) -> Json:
    own = view["own"]
    reply = {
        "lockdown": ask.number("Lockdown", 0, c.MAX_LOCKDOWN, own["lockdown"]),
        "testing": ask.number("Testing", 0, c.MAX_TESTING, own["testing"]),
        "borders": {
            road["to"]: ask.number(f"Gate to {road['to']}", 0, c.MAX_GATE, road["gate"]) for road in own["gates"]
        },
        "aid": _ask_for_aid(view, ask),
    }
    deals = ask_for_deals(view, reply, ask) if "deals" in view else {}
    return reply | deals | {"say": ask.text("Say")}


def _ask_for_aid(view: Json, ask: Prompter) -> list[Json]:
    transfers: list[Json] = []
    budget = min(c.WEEKLY_AID, view["own"]["gdp"])
    for debt in own_deals(view, "due") if budget > 0 else ():
        owed = debt["amount"]
        if amount := ask.number(f"Pay {debt['to']}, who is owed {owed}", 0, budget, min(owed, budget)):
            transfers.append({"to": debt["to"], "amount": amount})
            budget -= amount
    while budget > 0 and len(transfers) < c.TRANSFERS:
        to = ask.choice("Aid to", [NOBODY, *(other["region"] for other in view["others"])], NOBODY)
        if to == NOBODY:
            break
        transfers.append({"to": to, "amount": ask.number("Amount", 0, budget, 0)})
        budget -= transfers[-1]["amount"]
    return transfers
