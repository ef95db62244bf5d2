"""Fishery: four boats, one stock of fish."""

from fishery import table
from fishery.bots import BOTS
from fishery.briefing import BRIEFING
from fishery.config import BOAT_NAMES, Config
from fishery.rules import ENGINE
from spillover.game import Clocks, Game, ReplayFormat

GAME = Game(
    name="fishery",
    summary="Four boats, one stock of fish.",
    package=__name__,
    config=Config,
    engine=ENGINE,
    briefing=BRIEFING,
    replay_format=ReplayFormat(magic=b"FISHERY1", game_name="fishery"),
    bots=BOTS,
    fallback_bot="warden",
    clocks=lambda config: Clocks(decision=30, last_turn_start=3600, lobby=180),
    view=table.view,
    read_view=table.read_view,
    read_reply=table.read_reply,
    write_reply=lambda seen, action: {"nets": action.nets},
    results=table.results,
    events=lambda match: [{"season": state.tick, "stock": state.stock} for state in match.states],
    aliases=lambda match: BOAT_NAMES,
    headline=lambda match: f"Season {match.state.tick}: {match.state.stock} fish in the sea",
)
