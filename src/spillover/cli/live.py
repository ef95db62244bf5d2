"""What the host of a live game is shown. The host may be playing, so nothing hidden appears before the end."""

import math
import socket
import threading
import webbrowser
from ipaddress import ip_address
from urllib.parse import urlencode

from rich.console import Console

from spillover.cli.output import say, warn
from spillover.config import BaseConfig
from spillover.game import Clocks, Game
from spillover.match import AnyMatch
from spillover.referee.turns import Watcher
from spillover.server.routes import Tokens
from spillover.util.terminal import one_line

STAYS_UP = "Play in the browser, at seat 0's link, which can also start new games. Ctrl-C stops the server."
BETWEEN_GAMES = "Start another game in the browser, or press Ctrl-C."


class LiveCommentary(Watcher):
    def __init__(self, game: Game, console: Console) -> None:
        self._game, self._console = game, console

    def turn_played(self, match: AnyMatch) -> None:
        say(self._game.headline(match), console=self._console)

    def notice(self, text: str) -> None:
        warn(one_line(text))


def announce_game(game: Game, config: BaseConfig, console: Console) -> None:
    say(f"\n{game.name} ({config.variant})", style="bold", console=console)


def announce_links(
    listener: socket.socket, tokens: Tokens, advice: str, console: Console, *, open_browser: bool
) -> None:
    """`advice` is for whoever has seats to hand out."""
    site = _site_of(listener)
    seats = {seat: f"{site}/player?{urlencode({'slot': seat, 'token': token})}" for seat, token in tokens.seats.items()}
    links = {f"Seat {seat}": link for seat, link in seats.items()}
    links |= {"Watch": f"{site}/global", "Watch, seeing all": f"{site}/global?token={tokens.spectator}"}
    say("".join(f"\n  {label + ':':<19}{link}" for label, link in links.items()) + "\n", console=console)
    if seats:
        say(advice, style="dim", console=console)
    if open_browser:  # on a thread, because a browser in a terminal does not return
        threading.Thread(target=webbrowser.open, args=[seats[0]], daemon=True).start()


def how_play_begins(clocks: Clocks) -> str:
    limit = f", or in {math.ceil(clocks.lobby):,} s" if math.isfinite(clocks.lobby) else ""
    return (
        "Open a seat's link in a browser, or give it to `spillover join`.\n"
        f"Play begins when every seat is taken{limit}. Ctrl-C ends the game.\n"
    )


def _site_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/client"
