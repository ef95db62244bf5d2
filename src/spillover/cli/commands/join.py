import os
from typing import Annotated

import typer

from spillover.cli import options
from spillover.errors import InputError

PATIENCE, HOSTED_PATIENCE = 10, 120


def register(app: typer.Typer) -> None:
    app.command()(join)


def join(
    url: Annotated[
        str | None, typer.Argument(metavar="URL", help="A seat's link, in quotes. Default: COWORLD_PLAYER_WS_URL.")
    ] = None,
    seat: Annotated[
        str | None,
        typer.Option("--seat", metavar="SEAT", help=f"Who plays: {options.SEAT_FORMS}. Default: as PLAYER_* say."),
    ] = None,
    option: options.ModelOptions = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Default: whichever the table turns out to play.")
    ] = None,
) -> None:
    """Play one seat at a remote table, Spillover's or an original's."""
    import asyncio

    from spillover.cli.output import compile_notice, say, score_text, warn
    from spillover.game import Game
    from spillover.games import find_game
    from spillover.server.client.hosted import URL_VARIABLES, hosted_choice
    from spillover.server.client.player import PlayerChoice
    from spillover.server.client.session import Session
    from spillover.util.terminal import one_line

    address = url or next(filter(None, map(os.environ.get, URL_VARIABLES)), None)
    if not address:
        raise InputError(f"Give a seat's link, as `spillover serve` prints it, or set {URL_VARIABLES[0]}.")
    choices = options.with_model_options([seat] if seat else [], option)

    def choose(rules: Game) -> PlayerChoice:
        chosen = PlayerChoice(choices[0]) if choices else hosted_choice(rules)
        if chosen.stands_in_because:
            warn(f"No --seat, PLAYER_SCRIPTED or model credentials: {chosen.choice} plays, counted as a fallback.")
        say(f"Joining a game of {rules.name}.")
        return chosen

    session = Session(address, choose, lambda text: warn(one_line(text)), PATIENCE if url else HOSTED_PATIENCE)
    with compile_notice():
        farewell = asyncio.run(session.play(find_game(game) if game else None))
    if not farewell and (not session.guest or session.guest.dialect.announces_end):
        warn("The table went away before its final frame.")
    if session.guest:
        say(f"The game is over. Decisions: {session.guest.decisions}. Fallbacks: {session.guest.fallbacks}.")
    if farewell and isinstance(scores := farewell.results.get("scores"), list):
        say("Scores by seat: " + "; ".join(score_text(score) for score in scores if isinstance(score, int | float)))
