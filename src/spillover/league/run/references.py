"""The reference bots' scores: on many seeds that no league plays, and as controls on the league's own."""

import asyncio
import hashlib
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from spillover.kernels.cache import cache_folder, keep, kept
from spillover.league.plan.lineups import rounds_for
from spillover.league.plan.players import behaviour_of
from spillover.league.plan.resolve import Plan, PlannedContest
from spillover.league.run.jobs import BotJob, Rules
from spillover.league.run.progress import Progress
from spillover.league.run.workers import Workers
from spillover.league.spec import FIRST_REFERENCE_SEED, Lineup, Seeds, Values
from spillover.league.standings.normalise import ANCHORS
from spillover.league.store.database import Store
from spillover.league.store.results import Reference
from spillover.study import study_of

ANCHOR_EPISODES = 3000
OTHER_EPISODES = 600
SEEDS_A_JOB = 25
MOST_JOBS = 120


@dataclass(frozen=True)
class Trial:
    """One reference bot in one setting. A mixed field cannot be played thousands of times, so there it plays solo."""

    entry: PlannedContest
    bot: str
    episodes: int
    cache: Path

    @property
    def lineups(self) -> list[Lineup]:
        layout = self.entry.contest.format
        return rounds_for(self.entry.game, "solo" if layout == "mixed" else layout, [self.bot])[0][1:]

    @property
    def seeds(self) -> Seeds:
        return FIRST_REFERENCE_SEED + np.arange(self.episodes // len(self.lineups))

    @property
    def episodes_left(self) -> int:
        return 0 if kept(self.cache) else self.episodes

    async def reference(self, workers: Workers, advance: Callable[[int], None]) -> Reference:
        if stored := kept(self.cache):
            return Reference(self.bot, np.frombuffer(stored).reshape(-1, self.entry.contest.seats))
        scores = await self.scores(self.seeds, workers, advance)
        keep(self.cache, scores.tobytes())
        return Reference(self.bot, scores)

    async def scores(self, seeds: Seeds, workers: Workers, advance: Callable[[int], None]) -> Values:
        """Seeds by places."""
        contest, lineups = self.entry.contest, self.lineups
        rules, background = Rules.of(contest), tuple(profile.seat for profile in contest.background)

        async def play(part: Seeds) -> Values:
            numbers = np.tile(np.arange(len(lineups)), len(part))
            scored = await workers.run_bots(BotJob(rules, background, lineups, numbers, part.repeat(len(lineups))))
            advance(len(numbers))
            return scored.scores

        parts = np.array_split(seeds, min(MOST_JOBS, math.ceil(len(seeds) / SEEDS_A_JOB)))
        scores = np.concatenate(await asyncio.gather(*map(play, parts)))
        if contest.format == "selfplay":
            return scores
        return scores.reshape(len(seeds), len(lineups), -1).diagonal(axis1=1, axis2=2).copy()


async def measure_references(plan: Plan, store: Store, workers: Workers, progress: Progress) -> None:
    def advance(episodes: int) -> None:
        progress.references_played += episodes

    wanted = {label: trials_for(entry) for label, entry in plan.entries.items()}
    left = {label: sum(trial.episodes_left for trial in trials.values()) for label, trials in wanted.items()}
    progress.references = sum(left.values())
    if progress.references:
        progress.tell(
            f"First the reference bots play {progress.references:,} episodes of "
            f"{', '.join(filter(left.get, left))}, which can take minutes. Their scores are kept for later "
            "leagues. A plan with references = false does without them, and without the normalised score."
        )
    for label, trials in wanted.items():
        contest = plan.entries[label].contest
        store.set_references(contest, {name: await trial.reference(workers, advance) for name, trial in trials.items()})
        for name, seeds in _controls_to_play(plan, store, trials):
            progress.references += len(seeds) * len(trials[name].lineups)
            store.add_controls(contest, name, seeds, await trials[name].scores(seeds, workers, advance))


def _controls_to_play(plan: Plan, store: Store, trials: dict[str, Trial]) -> Iterator[tuple[str, Seeds]]:
    """By anchor, the league's seeds that it lacks, unless the league plays those episodes anyway.

    The fallback takes out most of the luck, and is usually the background. So the expert plays no more seeds here than
    it has of its own. Nor does the fallback under a budget, where most of the plan's seeds may never be reached.
    """
    if not trials.keys() >= set(ANCHORS):
        return
    seeds = plan.league.seeds(store.secret())
    for name in ANCHORS:
        trial, contest = trials[name], trials[name].entry.contest
        if not contest.doubles_of(trial.bot):
            wanted = seeds if name == "fallback" and plan.max_cost is None else seeds[: len(trial.seeds)]
            if len(lacking := wanted[np.isnan(store.controls(contest, name, wanted)[:, 0])]):
                yield name, lacking


def trials_for(entry: PlannedContest) -> dict[str, Trial]:
    """By reference, for those that the game has. None can be had among a background that is slow or costs money."""
    game, study = entry.game, study_of(entry.game)
    if not entry.references or any(profile.kind != "bot" for profile in entry.contest.background):
        return {}
    bots = {"idle": study.idle_bot, "blind": study.blind_bot, "fallback": game.fallback_bot, "expert": study.expert_bot}
    return {
        name: _trial(entry, bot, ANCHOR_EPISODES if name in ANCHORS else OTHER_EPISODES)
        for name, bot in bots.items()
        if bot in game.bots
    }


def _trial(entry: PlannedContest, bot: str, episodes: int) -> Trial:
    contest, behaviour = entry.contest, behaviour_of(entry.game, entry.config, bot)
    company = [] if contest.format == "selfplay" else [profile.identity for profile in contest.background]
    key = json.dumps([version("spillover"), vars(Rules.of(contest)), company, episodes, behaviour])
    name = f"{bot}-{hashlib.sha256(key.encode()).hexdigest()[:32]}"
    return Trial(entry, bot, episodes, cache_folder() / "references" / name)
