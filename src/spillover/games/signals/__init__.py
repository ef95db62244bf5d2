"""Signals: four controllers, one city."""

import numpy as np

from spillover.engine import Engine
from spillover.game import Briefing, Game, ReplayFormat
from spillover.games.signals import (
    bots,
    briefing,
    config,
    constants,
    records,
    reply,
    results,
    rulebook,
    rules,
    seen,
    terminal,
    view,
)
from spillover.games.signals.original import reading, writing
from spillover.games.signals.rules import demand, hashing, lights

GAME = Game(
    name="signals",
    summary="Four controllers, one city's traffic lights.",
    package=__name__,
    config=config.Config,
    engine=Engine(
        seats=constants.SEATS,
        state=records.State,
        seen=records.Seen,
        action=records.Action,
        measures=records.Measures,
        action_limits=records.ACTION_LIMITS,
        score_type=np.int64,
        reset=rules.reset,
        observe_table=seen.observe_table,
        observe_seat=seen.observe_seat,
        act=lights.install_orders,
        tick=rules.tick,
        update_hash=hashing.update_hash,
        score=rules.score,
        measure=rules.measure,
        redraw=demand.redraw,
        acts_unseen=True,
    ),
    briefing=Briefing(
        version=briefing.VERSION,
        text=briefing.text,
        constants=briefing.constants,
        reply_schema=briefing.reply_schema,
        describe=terminal.describe,
        interview=terminal.interview,
        rulebook=rulebook.text,
        variants=rulebook.VARIANTS,
    ),
    replay_format=ReplayFormat(
        magic=reading.MAGIC,
        game_name="sumo-traffic-signals",
        original_records=writing.original_records,
        not_recomputed=reading.NOT_RECOMPUTED,
        read_original=reading.read_original,
    ),
    rules_version=config.rules_version,
    shared_score=True,
    bots=bots.BOTS,
    fallback_bot="greedy",
    fallback=reply.server_greedy,
    stop_endings=tuple(results.STOP_RULES),
    clocks=config.clocks,
    view=view.view,
    read_view=view.read_view,
    read_reply=reply.read_reply,
    write_reply=reply.write_reply,
    read_bot_action=reply.read_bot_action,
    results=results.results,
    events=results.events,
    aliases=results.aliases,
    headline=results.headline,
)
