import math
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spillover.cli import options
from spillover.errors import InputError, brief

if TYPE_CHECKING:
    from spillover.game import Game
    from spillover.referee.turns import Referee
    from spillover.server.routes import Tokens

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8080
LONGEST_CLOCK = 86_400


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="As `spillover games` lists them. Default: choose in a browser."),
    ] = None,
    solo: Annotated[
        bool, typer.Option("--solo", help="Play against bots in a browser, with no clocks, game after game.")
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
    """Host a live episode for bots, models, programs and people. With no game, choose one in a browser."""
    import asyncio

    from spillover.cli import live, output
    from spillover.cli.commentary import conclude
    from spillover.referee.files import RecordFiles, is_finished
    from spillover.referee.start import SAME, seats_from
    from spillover.seats.model.account import Account
    from spillover.server import coworld
    from spillover.server.host import OPEN, Host, with_decision_time
    from spillover.server.site import listen
    from spillover.server.solo.menu import Menu, Start
    from spillover.server.solo.server import SoloServer

    if os.environ.get(coworld.REPLAY_TO_LOAD):
        raise InputError(f"{coworld.REPLAY_TO_LOAD} is set, but `serve` shows no replays. Use `spillover view`.")
    is_hosted = bool(os.environ.get(coworld.CONFIG))
    sets_up_a_game = any([seat, fill, option, variant, seed is not None, settings, turn is not None, out, as_json])
    named = None
    if game or source or is_hosted or sets_up_a_game:
        with output.compile_notice():
            rules, match = options.start_from(game, source, turn, out, settings, variant, seed)
        if is_hosted:
            if sets_up_a_game or solo or source or clock:
                raise InputError(f"{coworld.CONFIG} is set, so the platform chooses the seats, config and files.")
            _serve_hosted(rules, host, port)
            return
        if solo:
            seat, fill = [OPEN, *(seat or ())], fill or SAME
        seats = seats_from(rules, match, seat, fill, output.warn, None if solo else OPEN)
        named = Start(rules, match, options.with_model_options(seats, option))
    solo = solo or not named
    seconds, account = _decision_time(clock, timed=timed, solo=solo), Account(max_cost)
    stays_up = solo and not (out or as_json)
    console = output.err if as_json else output.out
    print_json = output.reserve_standard_output() if as_json else None

    def host_for(start: Start, source: Path | None, tokens: "Tokens | None") -> Host:
        game, config = start.game, start.match.config
        clocks = game.clocks(config) if seconds is None else with_decision_time(game.clocks(config), seconds)

        def ready(tokens: "Tokens") -> None:
            live.announce_game(game, config, console)
            if not stays_up:
                live.announce_links(listener, tokens, live.how_play_begins(clocks), console, open_browser=solo)

        def finished(referee: "Referee") -> None:
            conclude(referee, console, print_json)
            if stays_up and is_finished(referee.match):
                output.say(live.BETWEEN_GAMES, style="dim", console=console)

        return Host(
            game=game,
            match=start.match,
            choices=start.choices,
            clocks=clocks,
            commentary=live.LiveCommentary(game, console),
            ready=ready,
            finished=finished,
            files=RecordFiles(game, out, source),
            wait=wait,
            account=account,
            earlier_tokens=tokens,
        )

    with listen(host or DEFAULT_HOST, DEFAULT_PORT if port is None else port) as listener, output.compile_notice():
        if named and not stays_up:
            asyncio.run(host_for(named, source, None).serve(listener))
        else:
            server = SoloServer(Menu(_installed_games(), named, options.config_from(settings)), host_for, source)
            ready = partial(live.announce_links, listener, advice=live.STAYS_UP, console=console, open_browser=True)
            asyncio.run(server.serve(listener, ready))


def _installed_games() -> "dict[str, Game]":
    from spillover.cli.output import warn
    from spillover.games import find_game, game_names

    games = {}
    for name in game_names():
        try:
            games[name] = find_game(name)
        except Exception as error:  # one package's fault must not keep a person from the other games
            warn(f"The game {name} is left off the menu, since it does not load: {brief(error)}")
    return games


def _serve_hosted(game: "Game", host: str | None, port: int | None) -> None:
    import asyncio

    from spillover.cli.commentary import print_scores
    from spillover.cli.live import LiveCommentary
    from spillover.cli.output import out, say
    from spillover.dialect import dialect_of
    from spillover.match import Match
    from spillover.referee.turns import Referee
    from spillover.server import coworld
    from spillover.server.host import OPEN, Host
    from spillover.server.site import listen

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


def _decision_time(clock: str | None, *, timed: bool, solo: bool) -> float | None:
    """In seconds. None keeps the game's own clocks."""
    from spillover.reply_values import number_in

    if clock is None:
        return math.inf if solo and not timed else None
    if timed:
        raise InputError("--timed keeps the game's own clocks and --clock changes them. Give one of the two.")
    if clock.strip().lower() == "off":
        return math.inf
    seconds = number_in(clock)
    if seconds is None or not 0 < seconds <= LONGEST_CLOCK:
        raise InputError(f"--clock takes `off`, or seconds above 0 and up to {LONGEST_CLOCK:,}, not {brief(clock)}.")
    return seconds
