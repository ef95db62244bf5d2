import math
import os
from typing import TYPE_CHECKING, Annotated

import typer

from spillover.cli import options
from spillover.errors import InputError, brief

if TYPE_CHECKING:
    from spillover.game import Game

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8080
LONGEST_CLOCK = 86_400


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    game: options.GameOrFrom = None,
    solo: Annotated[
        bool, typer.Option("--solo", help="Play against bots: open your seat in a browser, with no clocks.")
    ] = False,
    seat: Annotated[
        list[str] | None,
        typer.Option("--seat", metavar="SEAT", help="Fill the next seat as in `play`, or leave it `open`."),
    ] = None,
    fill: Annotated[str | None, typer.Option("--fill", metavar="SEAT", help="Fill the rest. Default: open.")] = None,
    option: options.ModelOptions = None,
    variant: options.Variant = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    source: options.From = None,
    turn: options.Turn = None,
    out: options.Out = None,
    timed: Annotated[
        bool, typer.Option("--timed", help="Apply the game's clocks. Only --solo has none without it.")
    ] = False,
    clock: Annotated[
        str | None,
        typer.Option(metavar="SECONDS|off", help="Time for a decision. The other clocks grow with it, or go with it."),
    ] = None,
    host: Annotated[str | None, typer.Option(metavar="ADDRESS", help=f"Default: {DEFAULT_HOST}.")] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65_535, help=f"Default: {DEFAULT_PORT}. 0 takes any free one.")
    ] = None,
    wait: Annotated[float, typer.Option(metavar="SECONDS", help="For a model's answer, or for code to load.")] = 600,
    max_cost: options.MaxCost = None,
    as_json: options.AsJson = False,
) -> None:
    """Host a live episode for bots, models, programs and people."""
    import asyncio

    from spillover.cli import output
    from spillover.cli.commentary import conclude
    from spillover.cli.live import LiveCommentary, announce
    from spillover.referee.files import RecordFiles
    from spillover.referee.start import SAME, seats_from
    from spillover.server import coworld
    from spillover.server.host import OPEN, Host, listen, with_decision_time

    with output.compile_notice():
        rules, match = options.start_from(game, source, turn, out, settings, variant, seed)
    if os.environ.get(coworld.REPLAY_TO_LOAD):
        raise InputError(f"{coworld.REPLAY_TO_LOAD} is set, but `serve` shows no replays. Use `spillover view`.")
    if os.environ.get(coworld.CONFIG):
        if any([solo, seat, fill, option, variant, seed is not None, settings, source, out, clock, as_json]):
            raise InputError(f"{coworld.CONFIG} is set, so the platform chooses the seats, config and files.")
        _serve_hosted(rules, host, port)
        return
    if timed and clock is not None:
        raise InputError("--timed keeps the game's own clocks and --clock changes them. Give one of the two.")
    if solo:
        seat, fill = [OPEN, *(seat or ())], fill or SAME
        clock = None if timed else clock or "off"
    config, seats = match.config, seats_from(rules, match, seat, fill, output.warn, None if solo else OPEN)
    choices = options.with_model_options(seats, option)
    clocks = rules.clocks(config) if clock is None else with_decision_time(rules.clocks(config), _seconds_in(clock))
    files = RecordFiles(rules, out, source)
    console = output.err if as_json else output.out
    print_json = output.reserve_standard_output() if as_json else None
    with listen(host or DEFAULT_HOST, DEFAULT_PORT if port is None else port) as listener, output.compile_notice():
        table = Host(
            game=rules,
            match=match,
            choices=choices,
            clocks=clocks,
            commentary=LiveCommentary(rules, console),
            ready=lambda tokens: announce(rules, config, clocks, listener, tokens, console, open_browser=solo),
            finished=lambda referee: conclude(referee, console, print_json),
            files=files,
            wait=wait,
            max_cost=max_cost,
        )
        asyncio.run(table.serve(listener))


def _serve_hosted(game: "Game", host: str | None, port: int | None) -> None:
    import asyncio

    from spillover.cli.commentary import print_scores
    from spillover.cli.live import LiveCommentary
    from spillover.cli.output import out, say
    from spillover.dialect import dialect_of
    from spillover.match import Match
    from spillover.referee.turns import Referee
    from spillover.server import coworld
    from spillover.server.host import OPEN, Host, listen

    def finished(referee: Referee) -> None:
        coworld.publish(game, referee.match, os.environ)
        print_scores(referee, out)

    config = coworld.hosted_config(game, os.environ)
    platform_host, platform_port = coworld.hosted_address(game, os.environ)
    with listen(host or platform_host, platform_port if port is None else port) as listener:
        table = Host(
            game=game,
            match=Match.start(game.engine, config),
            choices=[OPEN] * game.seats,
            clocks=game.clocks(config),
            commentary=LiveCommentary(game, out),
            ready=lambda tokens: say(f"Hosting {game.name} on port {listener.getsockname()[1]}."),  # this log is public
            finished=finished,
            linger=dialect_of(game).linger(config),
            wait_for_spectator=coworld.SECONDS_FOR_THE_PROBE,
        )
        asyncio.run(table.serve(listener))


def _seconds_in(clock: str) -> float:
    from spillover.reply_values import number_in

    if clock.strip().lower() == "off":
        return math.inf
    seconds = number_in(clock)
    if seconds is None or not 0 < seconds <= LONGEST_CLOCK:
        raise InputError(f"--clock takes `off`, or seconds above 0 and up to {LONGEST_CLOCK:,}, not {brief(clock)}.")
    return seconds
