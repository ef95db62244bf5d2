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
    from spillover.registry import find_game
    from spillover.server.guest import Entrant
    from spillover.server.hosted_player import URL_VARIABLES, hosted_entrant
    from spillover.server.joining import Visit
    from spillover.terminal import one_line

    address = url or next(filter(None, map(os.environ.get, URL_VARIABLES)), None)
    if not address:
        raise InputError(f"Give a seat's link, as `spillover serve` prints it, or set {URL_VARIABLES[0]}.")
    choices = options.with_model_options([seat] if seat else [], option)

    def entrant_for(rules: Game) -> Entrant:
        entrant = Entrant(choices[0]) if choices else hosted_entrant(rules)
        if entrant.stands_in_because:
            warn(f"No --seat, PLAYER_SCRIPTED or model credentials: {entrant.choice} plays, counted as a fallback.")
        say(f"Joining a game of {rules.name}.")
        return entrant

    visit = Visit(address, entrant_for, lambda text: warn(one_line(text)), PATIENCE if url else HOSTED_PATIENCE)
    with compile_notice():
        farewell = asyncio.run(visit.play(find_game(game) if game else None))
    if not farewell and (not visit.guest or visit.guest.dialect.announces_end):
        warn("The table went away before its final frame.")
    if visit.guest:
        say(f"The game is over. Decisions: {visit.guest.decisions}. Fallbacks: {visit.guest.fallbacks}.")
    if farewell and isinstance(scores := farewell.results.get("scores"), list):
        say("Scores by seat: " + "; ".join(score_text(score) for score in scores if isinstance(score, int | float)))
