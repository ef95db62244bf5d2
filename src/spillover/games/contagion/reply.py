"""From a governor's reply to an action, and back."""

from collections.abc import Mapping
from typing import Any

from spillover.errors import InvalidReplyError, brief
from spillover.games.contagion import constants as c
from spillover.games.contagion.config import ContagionMatch
from spillover.games.contagion.deals.reply import read_deals, write_deals
from spillover.games.contagion.names import position_named
from spillover.games.contagion.records import LARGEST_TRANSFER, Action, Seen
from spillover.match import Decision, Json
from spillover.reply_values import shorten, text_in, whole_number_in

LARGEST_GATE_CLAMPED = 1_000_000
LONGEST_RECIPIENT = 24


def read_reply(match: ContagionMatch, seat: int, reply: Mapping[Any, Any]) -> Decision:
    position = match.state.position[seat]
    action = Action(lockdown=_dial(reply, "lockdown", c.MAX_LOCKDOWN), testing=_dial(reply, "testing", c.MAX_TESTING))
    gates_corrected = _read_borders(reply.get("borders"), position, action)
    aid_corrected = _read_aid(reply.get("aid"), position, action)
    deals_corrected = match.config.deals and read_deals(reply, action)
    say = shorten(text_in(reply.get("say")), c.LONGEST_SAY).replace("\n", " ").replace("\r", " ")
    return Decision(
        action.to_integers(),
        say=say if match.config.talk else "",
        notes=shorten(text_in(reply.get("notes")), c.LONGEST_NOTES),
        corrected=gates_corrected or aid_corrected or deals_corrected,
    )


def write_reply(seen: Seen, action: Action) -> Json:
    roads = zip(c.NEIGHBOURS[seen.place], action.gates, strict=True)
    transfers = zip(action.aid_to, action.aid_amount, strict=True)
    return {
        "lockdown": action.lockdown,
        "testing": action.testing,
        "borders": {c.REGION_NAMES[far]: gate for far, gate in roads if gate != c.KEEP_GATE},
        "aid": [{"to": c.REGION_NAMES[to], "amount": amount} for to, amount in transfers if amount],
        **(write_deals(action) if seen.deals else {}),
        "say": "",
        "notes": "",
    }


def _dial(reply: Mapping[Any, Any], key: str, highest: int) -> int:
    level = whole_number_in(reply.get(key))
    if level is None or not 0 <= level <= highest:
        found = f"it is {brief(reply[key])}" if key in reply else "it is missing"
        raise InvalidReplyError(f'"{key}" must be a whole number from 0 to {highest}, but {found}.')
    return level


def _read_borders(borders: object, position: int, action: Action) -> bool:
    """Set the action's gates, and tell whether anything had to be skipped or clamped."""
    if borders is None:
        borders = {}
    if not isinstance(borders, Mapping):
        raise InvalidReplyError(f'"borders" must be an object from region names to gates, not {brief(borders)}.')
    gates, neighbours = action.gates, c.NEIGHBOURS[position]
    for slot in range(c.SLOTS):
        gates[slot] = c.KEEP_GATE
    roads = [
        (neighbours.index(far), gate) for name, gate in borders.items() if (far := position_named(name)) in neighbours
    ]
    corrected = len(roads[: c.SLOTS]) < len(borders)
    for slot, value in roads[: c.SLOTS]:
        gate = whole_number_in(value)
        if gate is not None and abs(gate) <= LARGEST_GATE_CLAMPED:
            gates[slot] = max(0, min(gate, c.MAX_GATE))
        corrected |= gate is None or not 0 <= gate <= c.MAX_GATE
    return corrected


def _read_aid(aid: object, position: int, action: Action) -> bool:
    """Set the action's transfers, and tell whether any had to be skipped. The rules apply the budget."""
    if aid is None:
        return False
    if not isinstance(aid, list | tuple):
        raise InvalidReplyError(f'"aid" must be a list of transfers, not {brief(aid)}.')
    accepted, corrected = 0, False
    for entry in aid:
        if accepted == c.TRANSFERS:
            return True
        transfer = entry if isinstance(entry, Mapping) else {}
        to, amount = position_named(text_in(transfer.get("to"))[:LONGEST_RECIPIENT]), _amount(transfer.get("amount"))
        if to is None or to == position or amount is None:
            corrected = True
        elif amount:
            action.aid_to[accepted], action.aid_amount[accepted] = to, min(amount, LARGEST_TRANSFER)
            accepted += 1
    return corrected


def _amount(value: object) -> int | None:
    amount = whole_number_in(value)
    return amount if amount is not None and 0 <= amount < 2**63 else None
