"""From a seat's reply to a doctrine, and back."""

from collections.abc import Iterable, Mapping
from typing import Any

from spillover.errors import InvalidReplyError, brief
from spillover.games.ecos import constants as c
from spillover.games.ecos.bots import STEWARD_DOCTRINE, adapt
from spillover.games.ecos.config import EcosMatch
from spillover.games.ecos.records import Action, Seen
from spillover.games.ecos.seen import observe_seat, observe_table
from spillover.match import Decision, Json
from spillover.reply_values import shorten, text_in, whole_number_in


def read_reply(match: EcosMatch, seat: int, reply: Mapping[Any, Any]) -> Decision:
    species = match.state.role[seat]
    ranges = c.DIAL_RANGES[species]
    dials = doctrine if isinstance(doctrine := reply.get("doctrine"), Mapping) else reply
    wanted = {name: number for name in ranges if (number := whole_number_in(dials.get(name))) is not None}
    if len(wanted) < c.DIALS:
        raise InvalidReplyError(_diagnosis(species, dials, [name for name in ranges if name not in wanted]))
    action = tuple(max(low, min(wanted[name], high)) for name, (low, high) in ranges.items())
    return Decision(
        action,
        say=shorten(text_in(reply.get("say")).replace("\n", " ").replace("\r", " "), c.LONGEST_SAY),
        notes=shorten(text_in(reply.get("notes")), c.LONGEST_NOTES),
        corrected=action != tuple(wanted.values()),
    )


def _diagnosis(species: int, dials: Mapping[Any, Any], faulty: Iterable[str]) -> str:
    needed = ", ".join(f'"{name}" ({low} to {high})' for name, (low, high) in c.DIAL_RANGES[species].items())
    found = ", ".join(f'"{name}" is {brief(dials[name]) if name in dials else "missing"}' for name in faulty)
    return f'You play the {c.ROLES[species]}, so "doctrine" must be an object with the numbers {needed}. But {found}.'


def write_reply(seen: Seen, action: Action) -> Json:
    return {"doctrine": by_dial(seen.role, action.doctrine), "say": "", "notes": ""}


def by_dial(species: int, values: Iterable[int]) -> dict[str, int]:
    return dict(zip(c.DIAL_RANGES[species], values, strict=True))


def fallback(match: EcosMatch, seat: int) -> Decision:
    """The steward's doctrine. Unlike the steward's own reply, it counts as clamped if the steward had to clamp it."""
    seen, action = Seen(), Action()
    observe_table(match.state, seen, 0)
    observe_seat(match.state, seat, seen, 0)
    clamped = adapt(seen, action, STEWARD_DOCTRINE)
    return Decision(action.to_integers(), corrected=clamped)
