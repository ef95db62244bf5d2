"""Views, replies and results: where the records meet JSON."""

from collections.abc import Mapping
from typing import Any

from fishery.config import BOAT_NAMES, Config
from fishery.rules import MOST_NETS, Action, Seen, State
from spillover import InvalidReplyError
from spillover.match import Decision, Json, Match
from spillover.reply_values import shorten, text_in, whole_number_in

LONGEST_SAY = 100

Fishery = Match[Config, State]


def view(match: Fishery, seat: int) -> Json:
    state = match.state
    said = [decision.say for decision in match.turns[-1].decisions] if match.turns else [""] * len(BOAT_NAMES)
    boats = zip(BOAT_NAMES, state.nets, state.profit, said, strict=True)
    return {
        "seat": seat,
        "season": state.tick,
        "seasons": state.seasons,
        "stock": state.stock,
        "boats": [{"name": name, "nets": nets, "profit": profit, "say": say} for name, nets, profit, say in boats],
    }


def read_view(view: Json) -> Seen:
    return Seen(turn=view["season"], place=view["seat"], seasons=view["seasons"], stock=view["stock"])


def read_reply(match: Fishery, seat: int, reply: Mapping[Any, Any]) -> Decision:
    nets = whole_number_in(reply.get("nets"))
    if nets is None or not 0 <= nets <= MOST_NETS:
        raise InvalidReplyError(f'"nets" must be a whole number from 0 to {MOST_NETS}.')
    return Decision(Action(nets=nets).to_integers(), say=shorten(text_in(reply.get("say")), LONGEST_SAY))


def results(match: Fishery) -> Json:
    return {
        "names": [player.name for player in match.players],
        "scores": match.scores,
        "stock": match.state.stock,
        "reason": match.reason,
    }
