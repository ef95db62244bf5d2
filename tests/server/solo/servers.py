"""A server that stays up, on a thread of this process. Its games' files go in the current folder."""

import asyncio
import math
import threading
from concurrent.futures import Future
from contextlib import contextmanager

import httpx2

import spillover
from spillover.game import Clocks
from spillover.games import find_game, game_names
from spillover.match import Match
from spillover.referee.files import RecordFiles
from spillover.referee.turns import Referee, Watcher
from spillover.server.host import OPEN, Host
from spillover.server.site import listen
from spillover.server.solo.menu import Menu, Start
from spillover.server.solo.server import SoloServer
from tests.server.clients import CLIENTS
from tests.server.tables import PATIENCE, SHORT, http, socket_url

COMPILING = 10 * PATIENCE


class Owner:
    """Whoever holds seat 0's link."""

    def __init__(self, link):
        self.link, self.site = link, link.partition("/client")[0]

    def ask(self, method, action, **values):
        values = dict(httpx2.URL(self.link).params) | values
        return http.request(method, f"{self.site}/solo/{action}", params=values, timeout=COMPILING)

    def start(self, game, variant, opponents):
        """Returns the game's id."""
        return self.ask("POST", "new", game=game, variant=variant, opponents=opponents).raise_for_status().json()["id"]

    def play(self, game, bot):
        """To the end, as that bot would. Returns the turns that it was asked for."""
        turns, player = [], spillover.bot(game, bot)
        with CLIENTS[game](socket_url(self.link)) as client:
            client.play(lambda turn, view: turns.append(turn) or player(view))
        return turns


def saved_in(folder):
    return [*map(spillover.load, sorted(folder.glob("*.replay"), key=lambda path: (len(path.name), path.name)))]


def host_for(start, source, tokens):
    return Host(
        **start._asdict(),
        clocks=Clocks(decision=math.inf, last_turn_start=math.inf, lobby=math.inf),
        commentary=Watcher(),
        ready=lambda tokens: None,
        finished=Referee.save,
        files=RecordFiles(start.game, None, source),
        earlier_tokens=tokens,
    )


@contextmanager
def solo_server(game=None, seats=(), **settings):
    """`seats` follow the owner's. With a game, it and its successors are short."""
    named = None
    if game:
        settings, game = SHORT[game] | {"seed": 5} | settings, find_game(game)
        choices = [OPEN, *seats, *[game.fallback_bot] * game.seats][: game.seats]
        named = Start(game, Match.start(game.engine, game.config.resolve(settings)), choices)
    server = SoloServer(Menu({name: find_game(name) for name in game_names()}, named, settings), host_for)
    loop, ready = asyncio.new_event_loop(), Future()
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=loop.run_until_complete, args=[server.serve(listener, ready.set_result)])
        thread.start()

        def halt():
            if thread.is_alive():
                loop.call_soon_threadsafe(server.halt, "interrupted")
                thread.join(PATIENCE)

        try:
            tokens, site = ready.result(PATIENCE), f"http://127.0.0.1:{listener.getsockname()[1]}"
            owner = Owner(f"{site}/client/player?slot=0&token={tokens.seats[0]}")
            owner.tokens, owner.halt = tokens, halt
            yield owner
        finally:
            halt()
            loop.close()
