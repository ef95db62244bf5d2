from pathlib import Path
from typing import Annotated

import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    game: options.GameName,
    seat: options.Seats = None,
    fill: options.Fill = None,
    option: options.ModelOptions = None,
    variant: options.Variant = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    out: options.Out = None,
    timed: Annotated[
        bool, typer.Option("--timed", help="Apply the game's clocks: a late seat gets the fallback.")
    ] = False,
    wait: Annotated[float, typer.Option(metavar="SECONDS", help="How long a model or code may take to answer.")] = 600,
    max_cost: options.MaxCost = None,
    as_json: options.AsJson = False,
) -> None:
    """Play one episode, and write its replay."""
    from spillover.cli import output
    from spillover.cli.commentary import Commentary, print_paths, print_scores
    from spillover.files import check_writable
    from spillover.playing import Sitting
    from spillover.registry import find_game
    from spillover.seating import fill_table

    rules = find_game(game)
    config = rules.config.resolve(options.config_from(settings), variant=variant, seed=seed)
    choices = options.with_model_options(fill_table(rules, seat, fill), option)
    console = output.err if as_json else output.out
    sitting = Sitting(rules, config, choices, timed, wait, max_cost, Commentary(rules, console))
    check_writable(out or Path(f"{game}.replay"))
    print_json = output.reserve_standard_output() if as_json else None
    try:
        with output.compile_notice():
            episode = sitting.play()
    except BaseException:
        if sitting.has_record:
            print_paths(sitting.save(out), output.err)
        raise
    paths = sitting.save(out)
    print_scores(sitting.referee, console)
    print_paths(paths, console)
    if print_json:
        print_json(episode.results())
