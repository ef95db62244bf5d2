"""The game, explained to models, programs and people."""

from fishery import rules
from fishery.config import Config
from fishery.table import LONGEST_SAY
from spillover.game import Briefing, Prompter
from spillover.match import Json
from spillover.reply_schema import integer_schema, object_schema

TEXT = """\
# Fishery

You run one of {boats} boats for {seasons} seasons. All share one stock of at most {capacity} fish. Your score is your \
profit. Each season every boat casts 0 to {mostNets} nets. A net costs {netCost} and catches {catchPercent}% of the \
stock, rounded down; a fish earns 1. What is left then grows by rate * stock * (1 - stock / {capacity}), where the \
rate is drawn anew from {growthPercent[0]}% to {growthPercent[1]}%.

You see the stock, and each boat's profit, last nets and talk. Reply with one JSON object, like \
{{"nets": 3, "say": "Three each?"}}. `say` takes {longestSay} characters.
"""


def constants(config: Config) -> Json:
    return {
        "boats": rules.BOATS,
        "seasons": config.seasons,
        "capacity": rules.CAPACITY,
        "mostNets": rules.MOST_NETS,
        "netCost": rules.NET_COST,
        "catchPercent": rules.CATCH_PERCENT,
        "growthPercent": [rules.LEAST_GROWTH, rules.MOST_GROWTH],
        "longestSay": LONGEST_SAY,
    }


def reply_schema(view: Json) -> Json:
    say = {"type": "string", "maxLength": LONGEST_SAY}
    return object_schema({"nets": integer_schema(0, rules.MOST_NETS), "say": say})


def describe(view: Json) -> str:
    boats = [f"{boat['name']}: {boat['nets']} nets, profit {boat['profit']}. {boat['say']}" for boat in view["boats"]]
    return "\n".join([f"You are {view['boats'][view['seat']]['name']}. The sea holds {view['stock']} fish.", *boats])


def interview(view: Json, ask: Prompter) -> Json:
    return {"nets": ask.number("Nets", 0, rules.MOST_NETS, view["boats"][view["seat"]]["nets"]), "say": ask.text("Say")}


BRIEFING = Briefing(
    version=1,
    text=lambda config: TEXT.format(**constants(config)),
    constants=constants,
    reply_schema=reply_schema,
    describe=describe,
    interview=interview,
)
