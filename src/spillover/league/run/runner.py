"""Playing what a league lacks, block by block, within its budget."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from spillover.errors import CostLimitError, InputError, SeatError
from spillover.league.plan.resolve import Plan
from spillover.league.run.answer_cache import Answers
from spillover.league.run.estimate import models_in
from spillover.league.run.forecast import Forecast, Seatings
from spillover.league.run.jobs import BotJob, Rules, TableJob, places_for, played_from
from spillover.league.run.progress import Progress
from spillover.league.run.references import measure_references
from spillover.league.run.workers import CodeBesideModels, Workers
from spillover.league.spec import Fixture, Kind
from spillover.league.store.database import Store
from spillover.league.store.results import Played
from spillover.league.store.schedule import Schedule
from spillover.seats.base import Caution, Retrying
from spillover.seats.model.account import NoUsageError
from spillover.seats.model.connections import Connections
from spillover.util.terminal import one_line

TRIES = 3
FAILED_BLOCKS_IN_A_ROW = 3
STRETCH_SECONDS = 0.5  # of bots' work in one job: little to lose, yet enough to hide the cost of a job
LONGEST_STRETCH = 20_000  # episodes
REFRESH_SECONDS = 0.2


class Runner:
    """Models are called from this process, which keeps the account and the limit for each server."""

    def __init__(
        self,
        plan: Plan,
        store: Store,
        schedule: Schedule,
        forecast: Forecast,
        workers: Workers,
        progress: Progress,
    ) -> None:
        self._plan, self._store, self._schedule, self._forecast = plan, store, schedule, forecast
        self._workers, self._progress = workers, progress
        seats = max(contest.seats for contest in plan.league.contests)
        self._connections = Connections(forecast.account, seats=seats, requests_per_server=plan.concurrency)
        self._throttles = {self._connections.throttle(rate.model) for rate in forecast.rates.values()}
        self._code = CodeBesideModels(workers.capacity())
        self._under_way = Counter[Kind]()
        self._something_ended = asyncio.Event()
        self._failed_blocks_in_a_row = 0
        self._stretch = 1
        self._told: set[str] = set()

    async def play(self) -> None:
        self._progress.episodes = self._schedule.episodes_left
        playing = asyncio.create_task(self._play())
        try:
            while not playing.done():
                await asyncio.wait([playing], timeout=REFRESH_SECONDS)
                self._show_progress()
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        playing.result()

    def _show_progress(self) -> None:
        account = self._forecast.account
        self._progress.spent = account.spent + account.kept if self._forecast.rates else None
        self._progress.waiting_requests = sum(throttle.waiting for throttle in self._throttles)
        self._progress.show(self._progress)

    async def _play(self) -> None:
        await measure_references(self._plan, self._store, self._workers, self._progress)
        try:
            async with self._connections, asyncio.TaskGroup() as self._tasks:
                await self._start_blocks()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            self._code.close()

    async def _start_blocks(self) -> None:
        left = np.flatnonzero(self._schedule.unfinished)
        only_bots = all(gap.kind == "bot" for gap in self._schedule.gaps)
        while len(left) and self._failed_blocks_in_a_row < FAILED_BLOCKS_IN_A_ROW and not self._progress.out_of_budget:
            if self._has_room():
                blocks = left[: self._stretch if only_bots else 1]
                paid = {fixture: models_in(self._plan, fixture) for fixture in self._schedule.fixtures(blocks, "model")}
                if self._forecast.covers(paid):
                    self._forecast.open(paid)
                    self._start(blocks, paid)
                    left = left[len(blocks) :]
                    continue
                if not self._under_way["model"]:
                    self._progress.out_of_budget = self._forecast.why_not(paid)
                    return
            self._something_ended.clear()
            await self._something_ended.wait()

    def _has_room(self) -> bool:
        jobs = self._under_way["bot"] + self._under_way["code"]
        requests = sum(throttle.limit for throttle in self._throttles)
        return jobs < 2 * self._workers.capacity() and self._under_way["model"] < max(1, 2 * requests)

    def _start(self, blocks: NDArray[np.intp], with_models: Seatings) -> None:
        with_code, bots = self._schedule.fixtures(blocks, "code"), self._schedule.fixtures(blocks, "bot")
        for _, fixtures in groupby(bots, key=lambda fixture: fixture.contest):
            self._begin("bot", partial(self._play_bots, list(fixtures), len(blocks)))
        slow = [self._begin("model", partial(self._play_models, *seated)) for seated in with_models.items()]
        slow += [
            self._begin("code", partial(self._play_slowly, fixture, self._workers.run_code)) for fixture in with_code
        ]
        if slow:
            self._tasks.create_task(self._watch_block(slow, [*with_models, *with_code]))

    def _begin(self, kind: Kind, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        async def counted() -> None:
            await work()
            self._under_way[kind] -= 1
            self._something_ended.set()

        self._under_way[kind] += 1
        return self._tasks.create_task(counted())

    async def _watch_block(self, tasks: Sequence[asyncio.Task[None]], fixtures: Sequence[Fixture]) -> None:
        await asyncio.wait(tasks)
        failed = any(fixture in self._progress.failed for fixture in fixtures)
        self._failed_blocks_in_a_row = self._failed_blocks_in_a_row + 1 if failed else 0

    async def _play_bots(self, fixtures: list[Fixture], blocks: int) -> None:
        contest = self._plan.entries[fixtures[0].contest].contest
        numbers = {
            lineup: number for number, lineup in enumerate(dict.fromkeys(fixture.lineup for fixture in fixtures))
        }
        job = BotJob(
            Rules.of(contest),
            tuple(profile.seat if profile.kind == "bot" else None for profile in contest.background),
            [tuple(name and contest.players[name].seat for name in lineup) for lineup in numbers],
            np.array([numbers[fixture.lineup] for fixture in fixtures]),
            np.array([fixture.seed for fixture in fixtures]),
        )
        started = time.monotonic()
        self._store.add_scored(fixtures, await self._workers.run_bots(job))
        self._progress.played += len(fixtures)
        if time.monotonic() - started > 4 * STRETCH_SECONDS:
            self._stretch = max(1, blocks // 2)
        elif time.monotonic() - started < STRETCH_SECONDS and len(fixtures) < LONGEST_STRETCH / 2:
            self._stretch = max(self._stretch, 2 * blocks)

    async def _play_models(self, fixture: Fixture, models: Sequence[str]) -> None:
        async def play(job: TableJob) -> Played:
            answers = Answers(fixture, self._store, self._forecast, self._notice, self._something_ended.set)
            async with self._code.seated(job) as ready:
                return played_from(await ready.play(self._connections, answers.wrap))

        finished = False
        try:
            await self._play_slowly(fixture, play)
            finished = fixture not in self._progress.failed
        except NoUsageError as error:
            raise InputError(str(error)) from None
        except CostLimitError as error:
            self._progress.out_of_budget = self._progress.out_of_budget or str(error)
        self._forecast.close(fixture, models, finished=finished)

    async def _play_slowly(self, fixture: Fixture, play: Callable[[TableJob], Awaitable[Played]]) -> None:
        entry = self._plan.entries[fixture.contest]
        seated = entry.seated(fixture, places_for(entry.game, entry.config, [fixture.seed])[0])
        names, choices = [entrant.name for entrant in seated], [entrant.choice for entrant in seated]
        job = TableJob(Rules.of(entry.contest), fixture.seed, names, choices, entry.contest.timed, self._plan.wait)
        for _ in range(TRIES):
            try:
                played = await play(job)
            except SeatError as error:
                self._store.add_failure(fixture, reason := one_line(str(error)))
                self._tell_once(f"An episode of {fixture.contest} failed, and is tried again. ", reason)
                continue
            for entrant in seated:
                entrant.check_unedited()
            self._store.add_played(fixture, played)
            self._progress.played += 1
            return
        self._progress.failed[fixture] = reason

    def _notice(self, player: str, notice: str) -> None:
        self._progress.retried_requests += isinstance(notice, Retrying)
        if isinstance(notice, Caution):
            self._tell_once(f"{player}: ", notice)

    def _tell_once(self, lead: str, text: str) -> None:
        """Once for all the seats, turns and counts that it is said of."""
        gist = lead + "".join(sign for sign in text if not sign.isdigit())
        if gist not in self._told:
            self._told.add(gist)
            self._progress.tell(lead + text)
