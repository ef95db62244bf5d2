from typing import Annotated

import typer

from spillover.cli import options

LABELS = {
    "cooperatingTable": "A seat at a cooperating table",
    "selfishTable": "A seat at a selfish table",
    "lossFromSelfishness": "The difference",
    "freeRidersGain": "One free rider's gain among cooperators",
    "costToOthers": "What it costs the others, together",
    "gainAmongReciprocators": "Its gain among reciprocators",
}


def register(app: typer.Typer) -> None:
    app.command()(dilemma)


def dilemma(
    game: options.GameName,
    variant: options.Variant = None,
    settings: options.Settings = None,
    episodes: Annotated[int, typer.Option(metavar="N", min=2, max=1_000_000, help="For each table of bots.")] = 2000,
    as_json: options.AsJson = False,
) -> None:
    """Show what selfishness gains one seat and costs the rest."""
    from spillover.bots.dilemma import TABLES, holds_a_dilemma, measure_dilemma
    from spillover.cli import output
    from spillover.cli.sheets import paragraph, print_sheet
    from spillover.errors import InputError
    from spillover.games import find_game
    from spillover.util.formatting import number, span
    from spillover.util.sheet import Sheet

    config = options.config_from(settings)
    if "seed" in config:
        raise InputError("Each episode has a seed of its own, counted from 0.")
    with output.compile_notice(), output.progress_bar("Episodes", TABLES * episodes) as advance:
        figures = measure_dilemma(game, range(episodes), variant=variant, config=config, progress=advance)
    played = find_game(game).config.resolve(config, variant=variant).variant
    if as_json:
        about = {"game": game, "variant": played, "config": config, "episodes": episodes}
        means = {name: mean._asdict() for name, mean in figures.items()}
        output.print_json(about | {"dilemma": holds_a_dilemma(figures)} | means)
        return
    whole = abs(figures["cooperatingTable"].mean)
    rows = [
        [LABELS[name], number(mean.mean, whole), span(mean, whole), f"{mean.mean / whole:.1%}".replace("-", "−")]
        for name, mean in figures.items()
    ]
    print_sheet(Sheet.plain([f"{game}, {played}", "Points", "95% interval", "Share"], rows))
    if holds_a_dilemma(figures):
        gain, loss = (figures[name].mean / whole for name in ("freeRidersGain", "lossFromSelfishness"))
        paragraph(f"This is a dilemma: one seat gains {gain:.1%} by riding free, and all lose {loss:.1%} if all do.")
    else:
        paragraph("No dilemma shows: it needs a sure gain for one free rider, and a sure loss for a table of them.")
    paragraph(
        f"On {episodes:,} seeds. Shares are of the first row. These are the built-in bots' figures, and under a "
        "config that they were not tuned for, a better policy may change them.",
        style="dim",
    )
