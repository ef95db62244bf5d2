"""What a person learns after a game: what bots would have scored in their seat, and a review of their moves."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np

from spillover.analysis.futures import bots_playing_on, stakes_of
from spillover.analysis.reviewing import Review, Reviewer
from spillover.bots.batch import thread_count
from spillover.bots.builtin import bot_decision, bot_of
from spillover.bots.rollout import Rollouts
from spillover.errors import SpilloverError
from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.server import pages
from spillover.study import study_of
from spillover.util.threads import in_daemon_thread
from spillover.viewer.page import review_document


async def comparison(game: Game, match: AnyMatch, seat: int) -> Json:
    """Each yardstick plays the whole game in that seat, on the same seed and against the same bots."""
    if match.stop:  # a part of a game cannot be set beside a whole one
        return {"bots": [], "standIn": None}
    reference, turn = _reference(game, match), len(match.turns)
    table = bots_playing_on(game, match, turn, seat, reference)

    def score_of(bot: str) -> float:
        rollouts = Rollouts.of(game, match.config.params(), [*table[:seat], bot, *table[seat + 1 :]])
        return float(rollouts.play(np.array([match.config.seed]))[0, seat])

    bots = [
        {"name": bot, "role": role, "score": await in_daemon_thread(partial(score_of, bot))}
        for bot, role in _yardsticks(game, match).items()
    ]
    are_bots = all(bot_of(game, player) for number, player in enumerate(match.players) if number != seat)
    return {"bots": bots, "standIn": None if are_bots else reference}


async def review(game: Game, match: AnyMatch, seat: int) -> Json:
    """With the view before each move, and the replay's page with the review in it. It can be cancelled."""
    reviewer = Reviewer.of(game, match, seat, _reference(game, match))
    await in_daemon_thread(partial(_compile, reviewer))  # an exit waits for a pool, and must not wait for this
    pool, turns = ThreadPoolExecutor(thread_count(None)), range(1, len(match.turns) + 1)
    try:
        rows = await asyncio.gather(*(asyncio.wrap_future(pool.submit(reviewer.row, turn)) for turn in turns))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    done = Review(rows, seat, reviewer.reference, reviewer.stakes, [*reviewer.notes()])
    return await in_daemon_thread(partial(_for_the_page, game, match, done))


def _compile(reviewer: Reviewer) -> None:
    stakes_of(reviewer.game, reviewer.match.config)
    bot_decision(reviewer.game, reviewer.reference, reviewer.match.at(0), reviewer.seat)


def _for_the_page(game: Game, match: AnyMatch, done: Review) -> Json:
    page, views = None, [game.view(match.at(played), done.seat) for played in range(len(done))]
    with suppress(SpilloverError):  # the terminal has been told why the pages get no viewer
        page = pages.replay_page(game, match, [done])
    return {"review": review_document(done), "views": views, "page": page}


def _yardsticks(game: Game, match: AnyMatch) -> dict[str, str]:
    """The role of each bot that the game has. The last is the one that a review compares with."""
    study = study_of(game)
    roles = {game.fallback_bot: "fallback", study.expert_bot: "expert", study.fair_bot(match.config) or "": "fair"}
    return {bot: role for bot, role in roles.items() if bot in game.bots}


def _reference(game: Game, match: AnyMatch) -> str:
    return [*_yardsticks(game, match)][-1]
