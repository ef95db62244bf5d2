from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(view)


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay, ours or an original's.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PAGE.html", help="Write the page here instead of opening it.")
    ] = None,
    transcript: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Put this transcript's prompts and answers in the page, for all to read."),
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Show where a seat lost its points.")] = False,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="To review, from 0. Default: the first that no built-in bot played.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="BOT", help="Review against this bot, not the expert.")
    ] = None,
) -> None:
    """Watch a replay in the browser, or write it as an offline page."""
    import tempfile
    import webbrowser

    from spillover import replay
    from spillover.analysis.reviewing import Reviewer
    from spillover.cli.output import compile_notice, say, warn
    from spillover.errors import InputError
    from spillover.referee.transcript import read_transcript
    from spillover.replay.names import transcript_path
    from spillover.util.files import write_atomically
    from spillover.viewer import page_for

    if not review and (seat, reference) != (None, None):
        raise InputError("--seat and --reference say what to review, so they need --review.")
    with compile_notice():
        played = replay.read(file)
        if (
            out
            and out.exists()
            and any(given and given.exists() and out.samefile(given) for given in (file, transcript))
        ):
            raise InputError(f"The page would replace {out}, which it is made from. Give --out another name.")
        lines = read_transcript(transcript, played.game, played.match).lines() if transcript else None
        reviews = []
        if review:
            played.raise_for_mismatch()
            reviews.append(Reviewer.of(played.game, played.match, seat, reference).review())
        page = page_for(played, lines, reviews)
    target = out or Path(tempfile.mkdtemp(prefix="spillover-"), f"{played.game.name}.html")
    write_atomically(target, page.encode())
    say(f"Wrote {target} ({target.stat().st_size / 1000:,.0f} KB).")
    if played.mismatch:
        warn(f"{file} does not verify: {played.mismatch}. The page says so too.")
    if not transcript and transcript_path(file).is_file():
        say(f"To see prompts and answers as well, add --transcript {transcript_path(file)}", style="dim")
    if not out and not webbrowser.open(target.as_uri()):
        warn("No browser was found. Open that file in one.")
