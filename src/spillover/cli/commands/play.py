from typing import Annotated

import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    game: options.GameOrFrom = None,
    seat: options.Seats = None,
    fill: options.Fill = None,
    option: options.ModelOptions = None,
    variant: options.Variant = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    source: options.From = None,
    turn: options.Turn = None,
    out: options.Out = None,
    timed: options.Timed = False,
    wait: Annotated[float, typer.Option(metavar="SECONDS", help="How long a model or code may take to answer.")] = 600,
    max_cost: options.MaxCost = None,
    as_json: options.AsJson = False,
) -> None:
    """Play one episode, and write its replay."""
    from spillover.cli import output
    from spillover.cli.commentary import Commentary, conclude, print_paths
    from spillover.errors import InputError
    from spillover.referee.files import RecordFiles
    from spillover.referee.play import play_alone
    from spillover.referee.start import seats_from
    from spillover.referee.turns import Referee
    from spillover.seats.model.account import Account
    from spillover.seats.model.connections import Connections

    console = output.err if as_json else output.out
    print_json = output.reserve_standard_output() if as_json else None
    with output.compile_notice():
        rules, match = options.start_from(game, source, turn, out, settings, variant, seed)
        choices = options.with_model_options(seats_from(rules, match, seat, fill, output.warn), option)
        files = RecordFiles(rules, out, source)
        referee = Referee(
            rules,
            match,
            choices,
            Connections(Account(max_cost), seats=rules.seats),
            clocks=rules.clocks(match.config) if timed else None,
            wait=wait,
            files=files,
            watcher=Commentary(rules, console),
        )
        try:
            play_alone(referee)
        except BaseException:
            try:
                referee.save()
            except (InputError, OSError) as error:  # it must not hide why the run stopped
                output.warn(str(error))
            print_paths(files.paths, output.err)
            raise
    conclude(referee, console, print_json)
