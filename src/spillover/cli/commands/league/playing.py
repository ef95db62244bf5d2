"""Running a league from a terminal: the cost first, then a progress bar, then the standings."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path

import typer
from rich import progress as bars

from spillover.batch import thread_count
from spillover.cli import output
from spillover.cli.commands.league.printing import print_estimate, print_standings
from spillover.errors import InputError, SpilloverError
from spillover.league import store as stores
from spillover.league.estimate import Estimate, estimate
from spillover.league.forecast import Forecast
from spillover.league.identity import check_extends, identities_of
from spillover.league.plan import Plan
from spillover.league.progress import Progress
from spillover.league.running import Run, check_keys
from spillover.league.schedule import Schedule
from spillover.league.wording import count
from spillover.league.workers import LocalWorkers, Workers
from spillover.seats.usage import dollars

REFRESH_SECONDS = 0.2


def preview(plan: Plan, folder: Path) -> Estimate:
    with stores.reading(folder) if stores.has_begun(folder) else nullcontext() as store:
        if store:
            check_extends(store, plan.league)
        forecast = Forecast(plan, store)
        forecast.check_limit()
        expected = estimate(plan, Schedule(plan.league, store), forecast)
    print_estimate(expected)
    return expected


def play(
    plan: Plan,
    folder: Path,
    wait: float,
    workers: int | None = None,
    scheduler: str | None = None,
    ask_first: bool = False,
) -> None:
    check_keys(plan)
    if preview(plan, folder).cost != 0 and ask_first and plan.max_cost is None and sys.stdin.isatty():
        typer.confirm("Go on, with no --max-cost?", abort=True)
    progress = Progress(tell=output.warn)
    with stores.writing(folder) as store, closing(_workers(plan, workers, scheduler)) as pool:
        check_extends(store, plan.league)
        store.adopt(plan.league, identities_of(plan.league))
        schedule, forecast = Schedule(plan.league, store), Forecast(plan, store)
        run = Run(plan, store, schedule, forecast, pool, wait, progress)
        try:
            asyncio.run(_with_bar(run, schedule, progress, lambda: _status(run, forecast, progress)))
        except KeyboardInterrupt:
            output.warn("Interrupted. All that was finished is kept: repeat the command to resume.")
            raise typer.Exit(130) from None
    output.say("")
    print_standings(folder, as_json=False)
    if progress.failed:
        raise SpilloverError(
            f"{count(len(progress.failed), 'episode')} failed every try. Repeat the command to try again. "
            f"The first: {next(iter(progress.failed.values()))}"
        )
    if progress.out_of_budget:
        output.warn(f"{progress.out_of_budget} Raise max_cost and repeat the command to go on.")


def _workers(plan: Plan, count: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(thread_count(count))
    try:
        from spillover.league.cluster import ClusterWorkers
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask: pip install 'spillover[dask]'.") from None
    return ClusterWorkers(scheduler, plan.entrants)


def _status(run: Run, forecast: Forecast, progress: Progress) -> str:
    spent, limit = forecast.account.spent + forecast.account.kept, forecast.account.limit
    parts = [dollars(spent) + (f" of {dollars(limit)}" if limit else "")] if forecast.rates else []
    counts = {"waiting": run.waiting_requests, "retried": progress.retried_requests, "failed": len(progress.failed)}
    return ", ".join(parts + [f"{number:,} {label}" for label, number in counts.items() if number])


async def _with_bar(run: Run, schedule: Schedule, progress: Progress, status: Callable[[], str]) -> None:
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.fields[status]}", markup=False),
        bars.TimeRemainingColumn(),
    )
    shown = output.err.is_terminal
    with bars.Progress(
        *columns, console=output.err, transient=True, disable=not shown, speed_estimate_period=3600
    ) as bar:
        references = bar.add_task("References", status="", visible=False)
        episodes = bar.add_task("Episodes", total=schedule.episodes_left, status="")

        async def refresh() -> None:
            while True:
                done, total = progress.references_played, progress.references
                bar.update(references, completed=done, total=total or None, visible=done < total)
                bar.update(episodes, completed=progress.played, status=status())
                await asyncio.sleep(REFRESH_SECONDS)

        refreshing = asyncio.create_task(refresh())
        try:
            await run.play()
        finally:
            refreshing.cancel()
