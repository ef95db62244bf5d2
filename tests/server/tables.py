"""Live tables on 127.0.0.1: on a thread of this process, which is quick, or as the command that users run."""

import asyncio
import json
import math
import re
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import httpx2
from websockets.sync.client import connect

import spillover
from spillover.game import Clocks
from spillover.games import find_game
from spillover.match import Match
from spillover.referee.files import RecordFiles
from spillover.referee.turns import Watcher
from spillover.server.host import OPEN, Host
from spillover.server.site import listen
from tests.support.command import SPILLOVER, environment

PATIENCE = 60
AGES = 10_000
"""A clock that runs out only when a test skips it."""

SHORT = {"contagion": {"weeks": 4}, "signals": {"maxTicks": 32}, "ecos": {"generations": 4, "ticksPerGeneration": 10}}
"""Four turns each."""

GAMES = list(SHORT)

http = httpx2.Client(timeout=PATIENCE, limits=httpx2.Limits(max_keepalive_connections=0))
"""Shared, because a new client reads every trusted certificate."""


class Notices(Watcher):
    def __init__(self):
        self.heard = []

    def notice(self, text):
        self.heard.append(text)


class LiveTable:
    def __init__(self, listener, replay):
        self.listener, port = listener, listener.getsockname()[1]
        self.port, self.replay, self.site = port, replay, f"http://127.0.0.1:{port}"
        self.ready, self.exited = Future(), Future()
        self.notices = Notices()

    @property
    def tokens(self):
        return self.ready.result(PATIENCE)

    def url(self, seat):
        return f"ws://127.0.0.1:{self.port}/player?slot={seat}&token={self.tokens.seats[seat]}"

    def link(self, seat):
        return f"{self.site}/client/player?slot={seat}&token={self.tokens.seats[seat]}"

    def spectator_url(self, sees_all=False):
        return f"ws://127.0.0.1:{self.port}/global" + (f"?token={self.tokens.spectator}" if sees_all else "")

    def run_out_the_clock(self, turn, undecided):
        """Once that turn waits for only so many seats."""
        with dial(self.spectator_url()) as spectator:
            while sum(seat["deciding"] for seat in next_frame(spectator, "table", turn=turn)["seats"]) != undecided:
                pass
        self.skip()

    def close_the_lobby(self):
        with dial(self.spectator_url()) as spectator:
            next_frame(spectator, "table", phase="lobby")
        self.skip()

    def episode(self):
        """The saved replay, verified, once the server has gone."""
        self.exited.result(PATIENCE)
        return spillover.load(self.replay)


@contextmanager
def skipping_time(thread):
    """Gives a function that puts that thread's clock forward, so that no test has to race a real one."""
    real, skips = time.monotonic, []
    with patch("time.monotonic", lambda: real() + (sum(skips) if threading.current_thread() is thread else 0)):
        yield skips.append


@contextmanager
def live_table(folder, game, seats=(OPEN,), *, fill=None, config=None, linger=0, **clocks):
    """With no pauses, and no clock that runs out by itself unless `clocks` sets one."""
    unhurried = Clocks(decision=AGES, last_turn_start=math.inf, lobby=AGES)
    game = find_game(game) if isinstance(game, str) else game
    config = game.config.resolve(SHORT[game.name] | {"seed": 5} if config is None else config)
    with listen("127.0.0.1", 0) as listener:
        table = LiveTable(listener, folder / "live.replay")
        host = Host(
            game=game,
            match=Match.start(game.engine, config),
            choices=[*seats, *[fill or game.fallback_bot] * (game.seats - len(seats))],
            clocks=replace(unhurried, **clocks),
            commentary=table.notices,
            ready=table.ready.set_result,
            files=(files := RecordFiles(game, table.replay)),
            finished=lambda referee: files.save(referee.match, referee.transcript),
            linger=linger,
        )
        loop = asyncio.new_event_loop()
        table.halt = lambda cause="the test is over": loop.call_soon_threadsafe(host.halt, cause)

        def run():
            try:
                table.exited.set_result(loop.run_until_complete(host.serve(listener)))
            except BaseException as error:
                table.exited.set_exception(error)
                table.ready.done() or table.ready.set_exception(error)

        with skipping_time(thread := threading.Thread(target=run, daemon=True)) as skip:
            table.skip = lambda seconds=AGES: loop.call_soon_threadsafe(skip, seconds)
            thread.start()
            try:
                table.ready.result(10 * PATIENCE)  # from a cold cache, it compiles
                yield table
            finally:
                table.halt()
                table.exited.result(PATIENCE)
                loop.close()


@contextmanager
def running(*arguments, cwd=None, env=None):
    """`spillover ARGUMENTS` in the background."""
    command = [*SPILLOVER, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=cwd, env=environment(**env or {}), encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def links_in(stream):
    """What `serve` prints on starting, by label."""
    links = {}
    while "Watch, seeing all" not in links:
        line = stream.readline()
        assert line, "the server exited before it printed its links"
        links.update(re.findall(r"^ *(.+?): +(http\S+)", line))
    return links


def socket_url(link):
    return link.replace("http://", "ws://").replace("/client", "")


def dial(url, **options):
    return connect(url, proxy=None, close_timeout=0.2, max_size=None, **options)


def next_frame(socket, kind, **wanted):
    """Skip frames up to one of this type, and with these values."""
    while True:
        frame = socket.recv(PATIENCE)
        message = json.loads(frame) if isinstance(frame, str) else {}
        if message.get("type") == kind and wanted.items() <= message.items():
            return message


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def causes(episode, seat):
    """Why the fallback played in each turn; empty where it did not."""
    return [turn[seat].cause for turn in episode.decisions]
