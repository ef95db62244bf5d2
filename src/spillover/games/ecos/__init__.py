"""Ecos: three species, one meadow."""

import numpy as np

from spillover.engine import Engine
from spillover.game import Briefing, Game, ReplayFormat, as_chosen
from spillover.games.ecos import (
    bots,
    briefing,
    config,
    constants,
    original,
    records,
    reply,
    results,
    rulebook,
    rules,
    seen,
    terminal,
    view,
)
from spillover.games.ecos.rules import chance, hashing

GAME = Game(
    name="ecos",
    summary="Three species, one meadow.",
    package=__name__,
    config=config.Config,
    engine=Engine(
        seats=constants.SPECIES,
        state=records.State,
        seen=records.Seen,
        action=records.Action,
        measures=records.Measures,
        action_limits=records.ACTION_LIMITS,
        score_type=np.float64,
        reset=rules.reset,
        observe_table=seen.observe_table,
        observe_seat=seen.observe_seat,
        act=rules.install_doctrine,
        tick=rules.tick,
        update_hash=hashing.update_hash,
        score=rules.score,
        measure=rules.measure,
        redraw=chance.redraw,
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
    replay_format=ReplayFormat(magic=b"COWLDECO", game_name="ecos", read_original=original.read_original),
    bots=bots.BOTS,
    fallback_bot="steward",
    fallback=reply.fallback,
    stop_endings=constants.STOP_ENDINGS,
    clocks=config.clocks,
    view=view.view,
    read_view=seen.read_view,
    read_reply=reply.read_reply,
    write_reply=reply.write_reply,
    read_bot_action=as_chosen,
    results=results.results,
    events=results.events,
    aliases=results.aliases,
    headline=results.headline,
)
