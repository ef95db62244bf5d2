from pathlib import Path
from typing import Annotated

import typer

from spillover.cli import options

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="As given to `league run --out`.")]
OutFolder = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where results go. Use it again to resume.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print episodes, calls and cost, and play nothing.")]
Wait = Annotated[
    float, typer.Option(metavar="SECONDS", min=0.001, max=86_400, help="Longer for an answer fails the episode.")
]
Concurrency = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=4096, help="The most requests in flight to one server.")
]
Workers = Annotated[int | None, typer.Option(metavar="N", min=1, help="For bots and code. Default: one for each core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run bots and code on this Dask cluster.")]


def register(app: typer.Typer) -> None:
    league = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    for command in run, suite, standings, compare, report, export:
        league.command()(command)
    app.add_typer(league, name="league", help="Compare players over many seeds.")


def run(
    plan: Annotated[Path, typer.Argument(metavar="PLAN.toml", help="The games, seeds and players.")],
    out: OutFolder,
    dry_run: DryRun = False,
    max_cost: options.MaxCost = None,
    timed: options.Timed = False,
    wait: Wait = 600,
    concurrency: Concurrency = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Play a plan, or what is left of it, and show the standings."""
    from spillover.cli.commands.league import playing
    from spillover.cli.output import compile_notice
    from spillover.league.plan.resolve import read_plan

    with compile_notice():
        checked = read_plan(plan, timed=timed, max_cost=max_cost, concurrency=concurrency, wait=wait)
        if dry_run:
            playing.preview(checked, out)
        else:
            playing.play(checked, out, workers, scheduler)


def suite(
    seats: Annotated[list[str], typer.Argument(metavar="SEAT...", help="Models, code or bots to score.")],
    out: OutFolder,
    social: Annotated[
        bool, typer.Option("--social", help="Ask how they treat others, not how well they play.")
    ] = False,
    option: options.ModelOptions = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many test seeds to play.")] = 10,
    dry_run: DryRun = False,
    max_cost: options.MaxCost = None,
    wait: Wait = 600,
    concurrency: Concurrency = None,
) -> None:
    """Score players on the standard suite, or the social one. It prints the cost first."""
    from spillover.cli.commands.league import playing
    from spillover.cli.output import compile_notice
    from spillover.league.plan.resolve import read_plan
    from spillover.league.plan.suite import suite_document

    with compile_notice():
        document = suite_document(options.with_model_options(seats, option), seeds, "social" if social else "standard")
        checked = read_plan(document, max_cost=max_cost, concurrency=concurrency, wait=wait)
        if dry_run:
            playing.preview(checked, out)
        else:
            playing.play(checked, out, ask_first=True)


def standings(folder: Folder, as_json: options.AsJson = False) -> None:
    """Show who is better, how surely, and at whose cost. It works during a run too."""
    from spillover.cli.commands.league import printing

    printing.print_standings(folder, as_json=as_json)


def compare(
    folder: Folder,
    first: Annotated[str, typer.Argument(metavar="A")],
    second: Annotated[str, typer.Argument(metavar="B")],
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take A and B as two games, and compare this player in them.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show A's score less B's, paired by seed."""
    from spillover.cli.commands.league import printing

    printing.print_comparison(folder, first, second, player=player, as_json=as_json)


def report(
    folder: Folder,
    out: Annotated[Path | None, typer.Option(metavar="PAGE.html", help="Default: DIR/report.html.")] = None,
    transcripts: Annotated[
        bool, typer.Option("--transcripts", help="Put prompts and reasoning in the episodes' pages, for all to read.")
    ] = False,
    reviews: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=1000, help="Episodes to review for each model or program, in each game."),
    ] = 12,
) -> None:
    """Write the standings as a page, with plots and episodes."""
    from spillover.cli.output import compile_notice, progress_bar, say
    from spillover.league.report import write_report
    from spillover.league.store.database import reading

    page = out or folder / "report.html"
    with reading(folder) as store, compile_notice():
        episodes = write_report(store, page, progress_bar, transcripts=transcripts, reviews=reviews)
    say(f"Wrote {page}. It links to episodes in {episodes}, so publish the two together.")


def export(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder, or a file for JSON Lines. Default: in DIR.")
    ] = None,
    turns: Annotated[bool, typer.Option("--turns", help="Write every decision, as JSON Lines.")] = False,
    regret: Annotated[bool, typer.Option("--regret", help="With --turns, review each decision too.")] = False,
    episodes: Annotated[bool, typer.Option("--episodes", help="Write the replays and transcripts.")] = False,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's. By itself: its decisions as chats.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Only this game's.")] = None,
    min_gain: Annotated[
        float, typer.Option(metavar="N", help="Keep seatings that gain this much over the background. -inf keeps all.")
    ] = 0.0,
    include_fallbacks: Annotated[
        bool, typer.Option("--include-fallbacks", help="Keep the fallback's decisions.")
    ] = False,
    include_test: Annotated[
        bool, typer.Option("--include-test", help="Allow a league of test or secret seeds.")
    ] = False,
) -> None:
    """Write episodes and seats as CSV. Or write turns, replays, or one player's chats for fine-tuning."""
    from spillover.cli.commands.league import exporting
    from spillover.cli.output import compile_notice
    from spillover.errors import InputError
    from spillover.league.export.chats import Selection

    as_chats = player is not None and not (turns or episodes)
    if turns and episodes:
        raise InputError("--turns and --episodes are two exports. Ask for one at a time.")
    if regret and not turns:
        raise InputError("--regret adds to each decision, so it needs --turns.")
    if (min_gain or include_fallbacks or include_test) and not as_chats:
        raise InputError("--min-gain and --include-... choose among chats, so they need --player, and no other export.")
    with compile_notice():
        if turns:
            exporting.turns(folder, out or folder / "turns.jsonl", player, game, regret=regret)
        elif episodes:
            exporting.episodes(folder, out or folder / "episodes", player, game)
        elif player is not None:
            selection = Selection(player, min_gain, include_fallbacks, include_test, game)
            exporting.chats(folder, out or folder / "decisions.jsonl", selection)
        elif game is None:
            exporting.spreadsheets(folder, out or folder)
        else:
            raise InputError("The spreadsheets hold every game. --game needs --player, --turns or --episodes.")
