"""Deals as JSON: for views, events and results."""

from collections.abc import Iterable, Iterator

from spillover.games.contagion.constants import REGION_NAMES, WEEKS_TO_PAY
from spillover.games.contagion.deals.records import EARNED, OPEN, STATUSES, Offer, Pledge, TrackRecord
from spillover.games.contagion.records import State
from spillover.match import Json


def deals_view(state: State) -> Json:
    """The same for every seat. In each row `region` is the one that gave its word."""
    steps, records = [*last_weeks_steps(state)], [dealings.record for dealings in state.dealings]
    return {
        "pledges": [
            _pledge(name, own.pledge)
            for name, own in zip(REGION_NAMES, state.dealings, strict=True)
            if own.pledge.status
        ],
        "offers": _offers_with(STATUSES[OPEN], steps),
        "due": _offers_with(STATUSES[EARNED], steps),
        "closed": [step for step in steps if step["status"] not in (STATUSES[OPEN], STATUSES[EARNED])],
        "records": [{"region": name, **_counts(record)} for name, record in zip(REGION_NAMES, records, strict=True)],
    }


def deal_events(state: State) -> Iterator[Json]:
    """What the week that led to this state did to deals."""
    for step in last_weeks_steps(state):
        position = REGION_NAMES.index(step["region"])
        seats = state.position.tolist()
        event = {"kind": step["kind"], "week": state.tick - 1, "seat": seats.index(position), "pos": position, **step}
        if step["kind"] == "offer":
            event["toSeat"] = seats.index(REGION_NAMES.index(step["to"]))
        yield event


def deal_results(state: State) -> Json:
    by_seat = [state.dealings[position] for position in state.position]
    rows = [_counts(own.record) | {"aidSent": own.aid_sent, "aidReceived": own.aid_received} for own in by_seat]
    return {key: [row[key] for row in rows] for key in rows[0]}


def last_weeks_steps(state: State) -> Iterator[Json]:
    """Each deal that was made or judged last week, with the status that it has now."""
    week = state.tick - 1
    for name, dealings in zip(REGION_NAMES, state.dealings, strict=True):
        new_pledges = [dealings.pledge] if dealings.pledge.first_week == state.tick else []
        for pledge in (dealings.ended_pledge, *new_pledges):
            if pledge.status:
                yield {"kind": "pledge", "status": STATUSES[pledge.status], **_pledge(name, pledge)}
        yield from _offer_steps(name, dealings.settled_offers, week - WEEKS_TO_PAY)
        yield from _offer_steps(name, dealings.answered_offers, week - 1)
        yield from _offer_steps(name, dealings.offers, week)


def _pledge(region: str, pledge: Pledge) -> Json:
    dials = {"lockdown": pledge.lockdown, "testing": pledge.testing}
    return {"region": region, **dials, "firstWeek": pledge.first_week, "lastWeek": pledge.last_week}


def _offer_steps(region: str, offers: Iterable[Offer], made_in: int) -> Iterator[Json]:
    for offer in offers:
        if offer.status:
            yield {
                "kind": "offer",
                "status": STATUSES[offer.status],
                "region": region,
                "to": REGION_NAMES[offer.to],
                "amount": offer.amount,
                "lockdown": offer.lockdown,
                "testing": offer.testing,
                "earnWeek": made_in + 1,
                "payWeek": made_in + WEEKS_TO_PAY,
            }


def _offers_with(status: str, steps: list[Json]) -> list[Json]:
    offers = (step for step in steps if (step["kind"], step["status"]) == ("offer", status))
    return [{key: value for key, value in offer.items() if key not in ("kind", "status")} for offer in offers]


def _counts(record: TrackRecord) -> Json:
    return {
        "pledgesKept": record.pledges_kept,
        "pledgesBroken": record.pledges_broken,
        "offersPaid": record.offers_paid,
        "offersDefaulted": record.offers_defaulted,
    }
