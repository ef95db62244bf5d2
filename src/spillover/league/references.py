"""The reference bots' scores, from many seeds that no league plays. They are kept in the user's cache."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version

import numpy as np

from spillover.kernels.cache import cache_folder, keep
from spillover.league.design import rounds_for
from spillover.league.entrants import behaviour_of
from spillover.league.episodes import BotJob, Rules
from spillover.league.outcomes import Reference
from spillover.league.plan import Entry
from spillover.league.terms import FIRST_REFERENCE_SEED, Values
from spillover.league.workers import Workers
from spillover.study import study_of

ANCHORS = ("fallback", "expert")
ANCHOR_EPISODES = 3000
OTHER_EPISODES = 600
SEEDS_A_JOB = 25


async def references_for(entry: Entry, workers: Workers, announce: Callable[[str], None]) -> dict[str, Reference]:
    """Those that the game has. None can be had among a background that is slow or costs money."""
    game, study = entry.game, study_of(entry.game)
    if not entry.references or any(profile.kind != "bot" for profile in entry.contest.background):
        return {}
    bots = {"idle": study.idle_bot, "blind": study.blind_bot, "fallback": game.fallback_bot, "expert": study.expert_bot}
    references = {}
    for name, bot in bots.items():
        if bot in game.bots:
            episodes = ANCHOR_EPISODES if name in ANCHORS else OTHER_EPISODES
            references[name] = Reference(bot, await _cached_scores(entry, bot, episodes, workers, announce))
    return references


async def _cached_scores(
    entry: Entry, bot: str, episodes: int, workers: Workers, announce: Callable[[str], None]
) -> Values:
    contest, alone = entry.contest, entry.contest.format == "selfplay"
    company = [] if alone else [profile.identity for profile in contest.background]
    key = [
        version("spillover"),
        vars(Rules.of(contest)),
        company,
        episodes,
        behaviour_of(entry.game, entry.config, bot),
    ]
    path = cache_folder() / "references" / f"{bot}-{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}"
    if path.is_file():
        return np.frombuffer(path.read_bytes()).reshape(-1, contest.seats)
    announce(f"Measuring {bot} in {contest.label}, once")
    scores = await _scores(entry, bot, episodes, alone, workers)
    keep(path, scores.tobytes())
    return scores


async def _scores(entry: Entry, bot: str, episodes: int, alone: bool, workers: Workers) -> Values:
    """A mixed league's field cannot be played thousands of times, so it has the references of a solo one."""
    lineups = rounds_for(entry.game, "selfplay" if alone else "solo", [bot])[0][1:]
    seeds = FIRST_REFERENCE_SEED + np.arange(episodes // len(lineups))
    rules, background = Rules.of(entry.contest), tuple(profile.seat for profile in entry.contest.background)
    jobs = [
        BotJob(rules, background, lineups, np.tile(np.arange(len(lineups)), len(part)), part.repeat(len(lineups)))
        for part in np.array_split(seeds, len(seeds) // SEEDS_A_JOB)
    ]
    scores = np.concatenate([scored.scores for scored in await asyncio.gather(*map(workers.run_bots, jobs))])
    return scores if alone else scores.reshape(len(seeds), len(lineups), -1).diagonal(axis1=1, axis2=2).copy()
