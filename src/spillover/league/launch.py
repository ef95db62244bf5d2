"""A run from its plan to its end, for Python and for the command line alike."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any, Literal, overload

from spillover.bots.batch import MOST_THREADS, thread_count
from spillover.errors import InputError, SeatError, brief
from spillover.league.folder import LeagueResults, folder_at, log_warning
from spillover.league.plan.resolve import Plan, read_plan
from spillover.league.run.estimate import Estimate, estimate
from spillover.league.run.forecast import Forecast
from spillover.league.run.progress import Progress
from spillover.league.run.runner import Runner
from spillover.league.run.workers import LocalWorkers, Workers
from spillover.league.store.database import has_begun, reading, writing
from spillover.league.store.identity import check_extends, identities_of
from spillover.league.store.schedule import Schedule
from spillover.seats.spec import DEFAULT_WAIT
from spillover.util.formatting import count
from spillover.util.threads import run_to_end
from spillover.util.validation import whole_number

Location = str | os.PathLike[str]
PlanSource = Location | Mapping[str, Any]


@overload
def run_league(plan: PlanSource, out: Location, *, dry_run: Literal[True], **options: Any) -> Estimate: ...
@overload
def run_league(plan: PlanSource, out: Location, **options: Any) -> LeagueResults: ...
def run_league(  # type: ignore[misc]
    plan: PlanSource,
    out: Location,
    *,
    dry_run: bool = False,
    max_cost: float | None = None,
    timed: bool = False,
    wait: float = DEFAULT_WAIT,
    concurrency: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> LeagueResults | Estimate:
    """Play what the folder `out` lacks of a plan: a TOML file, or a dict with its keys.

    `progress` is told how many more episodes have finished. An episode that fails every try raises SeatError, once the
    rest are played. At `max_cost` the run warns and returns. However it ends, the same call resumes it.
    With `dry_run`, nothing is played, and the result has the `episodes_left`, `calls` and `cost` to expect.
    """
    if progress is not None and not callable(progress):
        raise InputError(f"`progress` is a function that takes a number of episodes, not {brief(progress)}.")
    folder, reported = folder_at(out), 0
    checked = read_plan(plan, timed=bool(timed), max_cost=max_cost, concurrency=concurrency, wait=wait)
    expected = preview(checked, folder)
    if dry_run:
        return expected

    def show(run: Progress) -> None:
        nonlocal reported
        if progress and run.played > reported:
            progress(run.played - reported)
            reported = run.played

    check_keys(checked)
    play(checked, folder, run := Progress(log_warning, show), workers, scheduler)
    conclude(run)
    return LeagueResults(folder)


def preview(plan: Plan, folder: Path) -> Estimate:
    """It refuses a plan that cannot go on in the folder, and writes nothing."""
    with reading(folder) if has_begun(folder) else nullcontext() as store:
        if store:
            check_extends(store, plan.league)
        forecast = Forecast(plan, store)
        forecast.check_limit()
        return estimate(plan, Schedule(plan.league, store), forecast)


def check_keys(plan: Plan) -> None:
    for entrant in plan.entrants:
        try:
            if entrant.model:
                entrant.model.key()
        except SeatError as error:
            raise InputError(f"The player '{entrant.name}' cannot play: {error}.") from None


def play(plan: Plan, folder: Path, progress: Progress, workers: int | None, scheduler: str | None) -> None:
    async def run(pool: Workers) -> None:
        with writing(folder) as store:  # on the loop's thread, which in a notebook is not the caller's
            check_extends(store, plan.league)
            store.adopt(plan.league, identities_of(plan.league))
            await Runner(plan, store, Schedule(plan.league, store), Forecast(plan, store), pool, progress).play()

    with closing(_workers(plan, workers, scheduler)) as pool:
        run_to_end(run(pool))


def conclude(progress: Progress) -> None:
    """Say why a run ended short of its plan. A budget is a way to end one, and a failure is not."""
    if progress.out_of_budget:
        progress.tell(f"{progress.out_of_budget} Raise max_cost and run it again to go on.")
    if progress.failed:
        raise SeatError(
            f"{count(len(progress.failed), 'episode')} failed every try. The rest are kept: run it again to try "
            f"these again. The first: {next(iter(progress.failed.values()))}"
        )


def _workers(plan: Plan, workers: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        wanted = thread_count(None) if workers is None else workers
        return LocalWorkers(whole_number("The number of workers", wanted, 1, MOST_THREADS))
    try:
        from spillover.league.run.cluster import ClusterWorkers
    except ModuleNotFoundError:
        raise InputError("A scheduler needs Dask: pip install 'spillover[dask]'.") from None
    return ClusterWorkers(scheduler, plan.entrants)
