import time
from functools import partial
from typing import Annotated

import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(simulate)


def simulate(
    game: options.GameName,
    seat: Annotated[list[str] | None, typer.Option(metavar="BOT", help="Fill the next seat.")] = None,
    fill: Annotated[str | None, typer.Option(metavar="BOT", help="Fill the rest. Default: the fallback bot.")] = None,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, help="How many to play.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="The first episode's seed. The others count up.")] = 0,
    variant: options.Variant = None,
    settings: options.Settings = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Default: one for each core.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Play many episodes of bots, and show each seat's mean score."""
    from spillover.bots import batch
    from spillover.cli import output
    from spillover.cli.sheets import print_sheet
    from spillover.errors import InputError
    from spillover.game import fill_table
    from spillover.games import find_game
    from spillover.util.formatting import NOT_ENOUGH, count
    from spillover.util.intervals import mean_with_interval
    from spillover.util.sheet import Sheet

    bots, config = fill_table(find_game(game), seat, fill), options.config_from(settings)
    if "seed" in config:
        raise InputError("Each episode has a seed of its own. Give the first with --seed.")
    run = partial(batch.simulate, game, bots, variant=variant, config=config, threads=threads)
    with output.compile_notice():
        run(seeds=[])
    with output.progress_bar("Episodes", episodes) as advance:
        started = time.perf_counter()
        scores = run(seeds=range(seed, seed + episodes), progress=advance)
        speed = episodes / (time.perf_counter() - started)

    means = [mean_with_interval(column) for column in scores.T]
    if as_json:
        seats = [{"seat": number, "bot": bots[number], **mean._asdict()} for number, mean in enumerate(means)]
        output.print_json({"game": game, "episodes": episodes, "episodesPerSecond": speed, "seats": seats})
        return
    rows = []
    for number, (mean, low, high) in enumerate(means):
        interval = NOT_ENOUGH if low is None or high is None else " to ".join(map(output.score_text, (low, high)))
        rows.append([number, bots[number], output.score_text(mean), interval])
    print_sheet(Sheet.plain(["Seat", "Bot", "Mean", "95% interval"], rows, words=2))
    output.say(f"{count(episodes, 'episode')}, at {speed:,.0f} episodes per second")
