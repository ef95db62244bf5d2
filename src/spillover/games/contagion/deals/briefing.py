"""Deals, explained to a model or a program. It gives no advice, because what a player does with them is measured."""

from spillover.games.contagion import constants as c
from spillover.games.contagion.records import EARLIER_WEEKS
from spillover.match import Json
from spillover.reply_schema import integer_schema, object_schema

TEXT = f"""\
## Deals

A reply may also hold a `pledge` and a list of `offers`. Everyone sees them from the next week on. They bind nobody: \
no dial is set and no aid is sent for you, and there is no fine. Each region's record of them is public.

- A pledge is {{"lockdown": LEVEL, "testing": LEVEL, "weeks": N}}, or null for none. Made in week t, it says that you \
will hold at least those levels in weeks t+1 to t+N. It is broken in the first of those weeks in which either dial is \
lower, and kept otherwise. A new pledge is dropped while an earlier one, unbroken, still covers week t+1.
- An offer is {{"to": NAME, "amount": AMOUNT, "lockdown": LEVEL, "testing": LEVEL}}. Made in week t, it is earned if \
that region holds at least those levels in week t+1, and lapses otherwise. An earned offer is paid if your `aid` to \
that region in week t+2 comes to the amount or more, and is defaulted otherwise. You can make {c.OFFERS} offers a \
week, one to a region, for {c.WEEKLY_AID} in all. Any beyond that is dropped.
- A deal that would run past the last week is dropped.

In your view's `deals`, `region` is always the one that gave its word:

- `pledges` are those that cover this week, each from `firstWeek` to `lastWeek`.
- `offers` are those that this week's dials can earn (`earnWeek`), and `due` those to be paid this week (`payWeek`).
- `closed` has the deals that ended last week, each with its `kind` and `status`.
- `records` counts `pledgesKept`, `pledgesBroken`, `offersPaid` and `offersDefaulted`.

`earlier` has all regions' figures, in the order of `regions`, as each of the last {EARLIER_WEEKS} weeks began, with \
the dials of the week before.

"""
EXAMPLE = '"pledge": null, "offers": [], '


def constants() -> Json:
    return {"offers": c.OFFERS, "weeksToPay": c.WEEKS_TO_PAY, "earlierWeeks": EARLIER_WEEKS}


def reply_properties(view: Json, recipient: Json) -> Json:
    levels = {"lockdown": integer_schema(0, c.MAX_LOCKDOWN), "testing": integer_schema(0, c.MAX_TESTING)}
    pledge = object_schema({**levels, "weeks": integer_schema(1, view["weeks"] - 1)})
    offer = object_schema({"to": recipient, "amount": integer_schema(0, c.WEEKLY_AID), **levels})
    return {
        "pledge": {"anyOf": [pledge, {"type": "null"}]},
        "offers": {"type": "array", "items": offer, "maxItems": c.OFFERS},
    }
