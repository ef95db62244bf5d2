"""Deals for a person at a terminal."""

from spillover.game import Prompter
from spillover.games.contagion import constants as c
from spillover.match import Json

NOBODY = "nobody"

_LEVELS = "lockdown {lockdown} and testing {testing}"
_CLOSED = {
    "kept": f"{{region}} kept its pledge of {_LEVELS}.",
    "broken": f"{{region}} BROKE its pledge of {_LEVELS}.",
    "lapsed": "{to} passed up {region}'s offer of {amount}.",
    "paid": "{region} paid the {amount} that it owed {to}.",
    "defaulted": "{region} DEFAULTED on the {amount} that it owed {to}.",
}
_OPEN = {
    "due": "{region} owes {to} {amount} in aid this week.",
    "offers": f"{{region}} offers {{to}} {{amount}} for {_LEVELS} this week.",
}
_RECORD = (
    "{region}'s record: pledges {pledgesKept} kept, {pledgesBroken} broken; "
    "offers {offersPaid} paid, {offersDefaulted} defaulted."
)


def describe_deals(view: Json) -> list[str]:
    deals = view["deals"]
    return [
        *(_RECORD.format(**row) for row in deals["records"] if any(row[key] for key in row.keys() - {"region"})),
        *(_CLOSED[deal["status"]].format(**deal) for deal in deals["closed"]),
        *(_describe_pledge(pledge, view["week"]) for pledge in deals["pledges"]),
        *(sentence.format(**offer) for key, sentence in _OPEN.items() for offer in deals[key]),
    ]


def _describe_pledge(pledge: Json, week: int) -> str:
    more = pledge["lastWeek"] - week
    span = f"this week and {more} more" if more else "this week"
    return f"{pledge['region']} has pledged {_LEVELS.format(**pledge)} for {span}."


def own_deals(view: Json, key: str) -> list[Json]:
    """The seat's own rows of one of the view's lists; none in a game without deals."""
    return [row for row in view.get("deals", {}).get(key, ()) if row["region"] == view["region"]]


def ask_for_deals(view: Json, dials: Json, ask: Prompter) -> Json:
    """It asks only for what the rules would take, after a week with these dials."""
    weeks_left = view["weeks"] - view["week"] - 1
    is_bound = any(
        pledge["lastWeek"] > view["week"] and all(dials[key] >= pledge[key] for key in ("lockdown", "testing"))
        for pledge in own_deals(view, "pledges")
    )
    weeks = ask.number("Weeks to pledge for", 0, weeks_left, 0) if weeks_left and not is_bound else 0
    return {
        "pledge": {**_ask_for_levels("Pledged", dials, ask), "weeks": weeks} if weeks else None,
        "offers": _ask_for_offers(view, ask) if weeks_left >= c.WEEKS_TO_PAY else [],
    }


def _ask_for_offers(view: Json, ask: Prompter) -> list[Json]:
    offers: list[Json] = []
    budget, others = c.WEEKLY_AID, {other["region"]: other for other in view["others"]}
    while budget > 0 and len(offers) < c.OFFERS:
        to = ask.choice("Offer to", [NOBODY, *others], NOBODY)
        if to == NOBODY:
            break
        amount = ask.number("Amount", 0, budget, 0)
        offers.append({"to": to, "amount": amount, **_ask_for_levels("For", others.pop(to), ask)})
        budget -= amount
    return offers


def _ask_for_levels(label: str, defaults: Json, ask: Prompter) -> Json:
    return {
        "lockdown": ask.number(f"{label} lockdown", 0, c.MAX_LOCKDOWN, defaults["lockdown"]),
        "testing": ask.number(f"{label} testing", 0, c.MAX_TESTING, defaults["testing"]),
    }
