"""A run as a terminal shows it: the cost first, then a progress bar, then the standings."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich import progress as bars

from spillover.cli import output
from spillover.cli.commands.league.printing import print_estimate, print_standings
from spillover.league import launch
from spillover.league.plan.resolve import Plan
from spillover.league.run.estimate import Estimate
from spillover.league.run.progress import Progress
from spillover.seats.usage import dollars


def preview(plan: Plan, folder: Path) -> Estimate:
    print_estimate(expected := launch.preview(plan, folder))
    return expected


def play(
    plan: Plan, folder: Path, workers: int | None = None, scheduler: str | None = None, ask_first: bool = False
) -> None:
    launch.check_keys(plan)
    if preview(plan, folder).cost != 0 and ask_first and plan.max_cost is None and sys.stdin.isatty():
        typer.confirm("Go on, with no --max-cost?", abort=True)
    try:
        with _bar(plan.max_cost) as show:
            launch.play(plan, folder, progress := Progress(output.warn, show), workers, scheduler)
    except KeyboardInterrupt:
        output.warn("Interrupted. All that was finished is kept: repeat the command to resume.")
        raise typer.Exit(130) from None
    output.say("")
    print_standings(folder, as_json=False)
    launch.conclude(progress)


@contextmanager
def _bar(limit: float | None) -> Iterator[Callable[[Progress], None]]:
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
        references, episodes = (bar.add_task(name, status="", visible=False) for name in ("References", "Episodes"))

        def show(run: Progress) -> None:
            done, total = run.references_played, run.references
            bar.update(references, completed=done, total=total or None, visible=done < total)
            bar.update(episodes, completed=run.played, total=run.episodes, status=_status(run, limit), visible=True)

        yield show


def _status(run: Progress, limit: float | None) -> str:
    parts = [] if run.spent is None else [dollars(run.spent) + (f" of {dollars(limit)}" if limit else "")]
    counts = {"waiting": run.waiting_requests, "retried": run.retried_requests, "failed": len(run.failed)}
    return ", ".join(parts + [f"{number:,} {label}" for label, number in counts.items() if number])
