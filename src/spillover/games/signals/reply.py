"""From a controller's reply to an action, and back. Every object is a valid reply: faults are counted, not refused."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spillover.games.signals import constants as c
from spillover.games.signals.bots import greedy
from spillover.games.signals.city import JUNCTION_NAMES, OWNED
from spillover.games.signals.config import SignalsMatch
from spillover.games.signals.records import Action, Seen
from spillover.games.signals.view import seen_by
from spillover.match import Decision, Json
from spillover.reply_values import number_in, text_in, trim

OWN_NAMES = [[JUNCTION_NAMES[junction].lower() for junction in owned] for owned in OWNED]
PHASE_NAMES = [name.lower() for name in c.PHASE_NAMES]
LARGEST_FLOAT_DELAY = 1e9
TEXT_CLEANING = str.maketrans(dict.fromkeys([*map(chr, range(0x20)), "{", "}"], "") | {"\r": " ", "\n": " "})


def read_reply(match: SignalsMatch, seat: int, reply: Mapping[Any, Any]) -> Decision:
    action, clamped = Action(), False
    ranks, verbs, phases = action.rank, action.verb, action.phase
    for at, entry in _entries(reply.get("orders")):
        own = _index_of(trim(text_in(at)[:2]), OWN_NAMES[seat])
        if own is None or ranks[own]:
            action.rejected += 1
            continue
        ranks[own] = max(ranks) + 1
        verb = _index_of(trim(text_in(entry.get("verb"))), c.VERB_NAMES)
        takes_phase = verb in (c.PHASE, c.WAVE)
        phase = _index_of(trim(text_in(entry.get("phase")))[:3], PHASE_NAMES) if takes_phase else c.NSG
        if verb is None or phase is None:
            _repair(match, OWNED[seat][own], action, own)
            continue
        verbs[own], phases[own] = verb, phase
        if verb == c.WAVE:
            clamped |= _read_delay(entry.get("delay"), match.config.turn_ticks - c.DELAY_MARGIN, action, own)
    return Decision(
        action.to_integers(),
        say=clean_text(reply.get("say"), c.LONGEST_SAY),
        notes=clean_text(reply.get("notes"), c.LONGEST_NOTES),
        corrected=clamped or action.rejected > 0,
        idle=not any(ranks),
    )


def write_reply(seen: Seen, action: Action) -> Json:
    return {"orders": written_orders(seen.place, action), "say": "", "notes": ""}


def read_bot_action(action: Action) -> Decision:
    return Decision(action.to_integers(), idle=not any(action.rank), source="bot")


def written_orders(seat: int, action: Action) -> list[Json]:
    """An action's orders as they came in the reply, each with only the keys that its verb takes."""
    orders = []
    for _, own in sorted((rank, own) for own, rank in enumerate(action.rank) if rank):
        verb = action.verb[own]
        order: Json = {"at": JUNCTION_NAMES[OWNED[seat][own]], "verb": c.VERB_NAMES[verb]}
        if verb in (c.PHASE, c.WAVE):
            order["phase"] = c.PHASE_NAMES[action.phase[own]]
        if verb == c.WAVE:
            order["delay"] = action.delay[own]
        orders.append(order)
    return orders


def server_greedy(match: SignalsMatch, seat: int) -> Decision:
    """The greedy bot's orders, except that a `hold` stores the present phase. Only the hash can tell the two apart."""
    seen, action = seen_by(match.state, seat), Action()
    greedy(seen, action, 0)
    for own, verb in enumerate(action.verb):
        if verb == c.HOLD:
            action.phase[own] = seen.own_phase[own]
    return Decision(action.to_integers())


def clean_text(value: object, limit: int) -> str:
    return trim(text_in(value).translate(TEXT_CLEANING))[:limit]


def _entries(orders: object) -> Iterator[tuple[object, Mapping[Any, Any]]]:
    """Each order with the junction that it names, from a list of them or from an object keyed by junction."""
    if isinstance(orders, Mapping):
        yield from ((entry.get("at", key), entry) for key, entry in orders.items() if isinstance(entry, Mapping))
    elif isinstance(orders, list | tuple):
        yield from ((entry.get("at"), entry) for entry in orders if isinstance(entry, Mapping))


def _index_of(word: str, lower_case_names: Sequence[str]) -> int | None:
    return lower_case_names.index(word.lower()) if word.isascii() and word.lower() in lower_case_names else None


def _repair(match: SignalsMatch, junction: int, action: Action, own: int) -> None:
    standing = match.state.signals
    action.verb[own], action.phase[own] = standing.verb[junction], standing.order_phase[junction]
    action.delay[own] = standing.delay[junction]
    action.repaired[own] = 1
    action.rejected += 1


def _read_delay(value: object, longest: int, action: Action, own: int) -> bool:
    """Set a wave's delay, and tell whether it had to be clamped."""
    delay = number_in(value)
    if delay is None or (isinstance(value, float) and abs(delay) > LARGEST_FLOAT_DELAY):
        action.rejected += 1
        return False
    action.delay[own] = max(0, min(int(delay), longest))
    return action.delay[own] != int(delay)
