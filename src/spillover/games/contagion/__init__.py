"""Contagion: six governors, one epidemic."""

import numpy as np

from spillover.engine import Engine
from spillover.game import Briefing, Game, ReplayFormat
from spillover.games.contagion import (
    bots,
    briefing,
    config,
    constants,
    hashing,
    original,
    records,
    reply,
    results,
    rules,
    seen,
    setup,
    terminal,
    view,
)

GAME = Game(
    name="contagion",
    summary="Six governors, one epidemic.",
    package=__name__,
    config=config.Config,
    engine=Engine(
        seats=constants.REGIONS,
        state=records.State,
        seen=records.Seen,
        action=records.Action,
        measures=records.Measures,
        action_limits=records.ACTION_LIMITS,
        score_type=np.int64,
        reset=setup.reset,
        observe_table=seen.observe_table,
        observe_seat=seen.observe_seat,
        act=rules.latch,
        tick=rules.resolve_week,
        update_hash=hashing.update_hash,
        score=rules.score,
        measure=rules.measure,
        redraw=setup.redraw,
    ),
    briefing=Briefing(
        version=briefing.VERSION,
        text=briefing.text,
        constants=briefing.constants,
        reply_schema=briefing.reply_schema,
        describe=terminal.describe,
        interview=terminal.interview,
    ),
    replay_format=ReplayFormat(
        magic=b"COWLDCON",
        game_name="contagion",
        short_action=records.ACTION_WITHOUT_DEALS,
        read_original=original.read_original,
    ),
    rules_version=config.rules_version,
    unused_measures=config.unused_measures,
    bots=bots.BOTS,
    fallback_bot="sentinel",
    clocks=config.clocks,
    view=view.view,
    read_view=seen.read_view,
    read_reply=reply.read_reply,
    write_reply=reply.write_reply,
    results=results.results,
    events=results.events,
    aliases=results.aliases,
    headline=results.headline,
)
