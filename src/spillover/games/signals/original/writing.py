"""The chat records that the original game's reader and summary need in our replays."""

from collections.abc import Iterator

from spillover.games.signals import constants as c
from spillover.games.signals.bots import BOTS
from spillover.games.signals.city import JUNCTION_NAMES, OWNERS
from spillover.games.signals.config import SignalsMatch
from spillover.games.signals.records import Action, State
from spillover.games.signals.reply import written_orders
from spillover.games.signals.results import STOP_RULES, policy_kind
from spillover.match import Decision, Json, Player, Turn

LONGEST_LABEL = 64
FALLBACK_DETAIL = "seat did not return a valid action before the turn deadline"


def original_records(match: SignalsMatch) -> Iterator[tuple[int, Json]]:
    for seat, player in enumerate(match.players):
        if not player.absent:
            yield 0, _register(seat, player)
    for before, turn in zip(match.states, match.turns, strict=False):
        number = turn.state.turn
        yield before.tick, _orders(number, before.tick, turn)
        for seat, decision in enumerate(turn.decisions):
            if decision.source == "fallback":
                yield before.tick, _fallback(number, seat, decision)
            yield before.tick, _directive(number, seat, match.players[seat], decision)
    if match.stop:
        yield match.state.tick, {"k": "stop", "tick": match.state.tick, "endRule": STOP_RULES[match.stop.ending]}


def _register(seat: int, player: Player) -> Json:
    return {
        "k": "register",
        "slot": seat,
        "alias": c.ALIASES[seat],
        "quadrant": c.QUADRANTS[seat],
        "policy": player.name[:LONGEST_LABEL],
        "kind": policy_kind(player),
        "baseline": player.name if player.name in BOTS else "greedy",
    }


def _orders(number: int, tick: int, turn: Turn[State]) -> Json:
    signals = turn.state.signals
    standing = [
        {
            "at": name,
            "slot": seat,
            "verb": c.VERB_NAMES[signals.verb[junction]],
            "phase": c.PHASE_NAMES[signals.order_phase[junction]],
            "delay": signals.delay[junction],
        }
        for junction, (name, seat) in enumerate(zip(JUNCTION_NAMES, OWNERS, strict=True))
    ]
    radio = [decision.say for decision in turn.decisions]
    return {"k": "orders", "turn": number, "tick": tick, "orders": standing, "say": radio}


def _fallback(number: int, seat: int, decision: Decision) -> Json:
    return {
        "k": "fallback",
        "turn": number,
        "slot": seat,
        "attempt": 1,
        "cause": decision.cause,
        "detail": FALLBACK_DETAIL,
    }


def _directive(number: int, seat: int, player: Player, decision: Decision) -> Json:
    return {
        "k": "directive",
        "turn": number,
        "slot": seat,
        "alias": c.ALIASES[seat],
        "source": "fallback" if decision.source == "fallback" else policy_kind(player),
        "latency_ms": decision.latency_ms,
        "orders": written_orders(seat, Action.from_integers(decision.action)),
        "say": decision.say,
    }
