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


class LiveCommentary(Watcher):
    def __init__(self, game: Game, console: Console) -> None:
        self._game, self._console = game, console

    def turn_played(self, match: AnyMatch) -> None:
        say(self._game.headline(match), console=self._console)

    def notice(self, text: str) -> None:
        warn(one_line(text))


def announce(
    game: Game,
    config: BaseConfig,
    clocks: Clocks,
    listener: socket.socket,
    tokens: Tokens,
    console: Console,
    *,
    open_browser: bool,
) -> None:
    site = _site_of(listener)
    seats = {seat: f"{site}/player?{urlencode({'slot': seat, 'token': token})}" for seat, token in tokens.seats.items()}
    links = {f"Seat {seat}": link for seat, link in seats.items()}
    links |= {"Watch": f"{site}/global", "Watch, seeing all": f"{site}/global?token={tokens.spectator}"}
    lines = [f"  {label + ':':<19}{link}" for label, link in links.items()]
    say(f"{game.name} ({config.variant})\n", style="bold", console=console)
    say("\n".join(lines) + "\n", console=console)
    if seats:
        limit = f", or in {clocks.lobby:g} s" if math.isfinite(clocks.lobby) else ""
        say("Open a seat's link in a browser, or give it to `spillover join`.", style="dim", console=console)
        say(f"Play begins when every seat is taken{limit}. Ctrl-C ends the game.\n", style="dim", console=console)
    if open_browser:  # on a thread, because a browser in a terminal does not return
        threading.Thread(target=webbrowser.open, args=[seats[0]], daemon=True).start()


def _site_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/client"
