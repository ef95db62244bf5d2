"""From the deals in a reply to an action, and back. A deal that is not sound is dropped whole, never mended."""

from collections.abc import Mapping
from typing import Any

from spillover.errors import InvalidReplyError, brief
from spillover.games.contagion import constants as c
from spillover.games.contagion.names import position_named
from spillover.games.contagion.records import Action
from spillover.match import Json
from spillover.reply_values import whole_number_in

LEVELS = {"lockdown", "testing"}


def read_deals(reply: Mapping[Any, Any], action: Action) -> bool:
    """Set the action's deals, and tell whether any had to be dropped. The rules drop those that they do not allow."""
    return _read_pledge(reply.get("pledge"), action) | _read_offers(reply.get("offers"), action)


def write_deals(action: Action) -> Json:
    pledge = {"lockdown": action.pledge_lockdown, "testing": action.pledge_testing, "weeks": action.pledge_weeks}
    offers = zip(action.offer_to, action.offer_amount, action.offer_lockdown, action.offer_testing, strict=True)
    return {
        "pledge": pledge if action.pledge_weeks else None,
        "offers": [
            {"to": c.REGION_NAMES[to], "amount": amount, "lockdown": lockdown, "testing": testing}
            for to, amount, lockdown, testing in offers
            if amount
        ],
    }


def _read_pledge(pledge: object, action: Action) -> bool:
    if pledge is None:
        return False
    if not isinstance(pledge, Mapping):
        raise InvalidReplyError(
            f'"pledge" must be an object with lockdown, testing and weeks, or null, not {brief(pledge)}.'
        )
    levels, weeks = _levels(pledge), _number(pledge.get("weeks"), c.LONGEST_PLEDGE, default=1)
    if levels is None or weeks is None or _misnames_a_term(pledge, {*LEVELS, "weeks"}):
        return bool(pledge)
    (action.pledge_lockdown, action.pledge_testing), action.pledge_weeks = levels, weeks
    return False


def _read_offers(offers: object, action: Action) -> bool:
    if offers is None:
        return False
    if not isinstance(offers, list | tuple):
        raise InvalidReplyError(f'"offers" must be a list of offers, not {brief(offers)}.')
    accepted, dropped = 0, False
    for entry in offers:
        if accepted == c.OFFERS:
            return True
        offer = entry if isinstance(entry, Mapping) else {}
        to, amount, levels = position_named(offer.get("to")), _number(offer.get("amount"), c.WEEKLY_AID), _levels(offer)
        if to is None or amount is None or levels is None or _misnames_a_term(offer, {*LEVELS, "to", "amount"}):
            dropped = True
        elif amount:
            action.offer_to[accepted], action.offer_amount[accepted] = to, amount
            action.offer_lockdown[accepted], action.offer_testing[accepted] = levels
            accepted += 1
    return dropped


def _levels(deal: Mapping[Any, Any]) -> tuple[int, int] | None:
    """One of the two may be left out. With neither, the deal's terms lie in keys that mean nothing here."""
    lockdown = _number(deal.get("lockdown"), c.MAX_LOCKDOWN, default=0)
    testing = _number(deal.get("testing"), c.MAX_TESTING, default=0)
    if lockdown is None or testing is None or all(deal.get(key) is None for key in LEVELS):
        return None
    return lockdown, testing


def _misnames_a_term(deal: Mapping[Any, Any], terms: set[str]) -> bool:
    """As "duration" for "weeks". With the default in its place, a promise would be judged that was never made."""
    is_whole = all(deal.get(term) is not None for term in terms)
    return not is_whole and any(whole_number_in(deal[key]) is not None for key in deal.keys() - terms)


def _number(value: object, highest: int, default: int | None = None) -> int | None:
    number = default if value is None else whole_number_in(value)
    return number if number is not None and 0 <= number <= highest else None
