from pathlib import Path
from typing import Annotated

import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay, ours or an original's.")],
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="From 0. Default: the first that no built-in bot played.")
    ] = None,
    reference: Annotated[str | None, typer.Option(metavar="BOT", help="Compare with this bot, not the expert.")] = None,
    rollouts: Annotated[int | None, typer.Option(metavar="N", help="For each move. Default: the game's own.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show where a seat lost its points, and who paid."""
    import spillover
    from spillover.cli import output
    from spillover.cli.reviews import print_review

    with output.compile_notice():
        episode = spillover.load(file)
        rows = spillover.review(episode, seat, reference=reference, rollouts=rollouts)
    if as_json:
        output.print_json(rows)
        for note in rows.notes:
            output.warn(note)
    else:
        print_review(episode, rows, file)
