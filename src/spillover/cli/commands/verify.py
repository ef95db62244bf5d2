from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(verify)


def verify(files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Ours or an original's.")]) -> None:
    """Play replays again, and check every tick and the results."""
    from spillover import replay
    from spillover.cli import EXIT_BAD_INPUT, EXIT_FAILED
    from spillover.cli.output import compile_notice, say, warn
    from spillover.errors import InputError, ReplayError

    status = 0
    for file in files:
        try:
            with compile_notice():
                played = replay.read(file)
            played.raise_for_mismatch()
        except InputError as error:
            warn(str(error))
            status = max(status, EXIT_FAILED if isinstance(error, ReplayError) else EXIT_BAD_INPUT)
        else:
            reason = played.recording.results["reason"] or "unfinished"
            say(f"{file}: verified ({played.game.name}, {played.match.state.tick} ticks, {reason})")
    raise typer.Exit(status)
