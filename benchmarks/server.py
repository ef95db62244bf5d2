"""A live table under load: a turn's round trip among instant players, and the server's memory, as spectators watch.

The server, the players and the spectators are three processes on loopback. One spectator never reads.
"""

import asyncio
import json
import multiprocessing
import socket
import statistics
import tempfile
import time
from contextlib import AsyncExitStack

import psutil
from websockets.asyncio.client import connect

import spillover
from spillover.dialect import Question, Reply, dialect_of, on_the_wire
from spillover.games import find_game
from tests.server.tables import links_in, running, socket_url

SPECTATORS = 200
PAUSE = 0.12
"""Players rest for this long before each turn, off the clock, so that every spectator is sent every turn."""

TABLES = {
    "contagion": {"weeks": 40, "turnDelayMs": 0},
    "signals": {"maxTicks": 2048, "demandEndTick": 2048, "demandDeclinePermille": 60},
    "ecos": {"generations": 12},
}


def watch(url, count, ready, snapshots):
    async def follow(connection):
        async for _ in connection:
            snapshots.value += 1

    async def gallery():
        async with AsyncExitStack() as stack:
            narrow = socket.socket()
            narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            narrow.connect(("127.0.0.1", int(url.split(":")[2].partition("/")[0])))
            stalled = await connect(url, sock=narrow, ping_interval=None)
            stalled.transport.pause_reading()
            readers = [await stack.enter_async_context(connect(url, proxy=None)) for _ in range(count - 1)]
            ready.set()
            await asyncio.gather(*map(follow, readers))

    asyncio.run(gallery())


async def play(game, urls, server):
    """From the first answer sent to the last question of the next turn received, in ms; and the memory at each turn."""
    dialect, bot = dialect_of(game), spillover.bot(game.name, game.fallback_bot)

    async def question_on(connection):
        while not (message := dialect.read_game(await connection.recv())):
            pass
        return message

    trips, memory = [], []
    async with AsyncExitStack() as stack:
        seats = [await stack.enter_async_context(connect(url, proxy=None)) for url in urls]
        questions = await asyncio.gather(*map(question_on, seats))
        while isinstance(questions[0], Question):
            frames = [on_the_wire(dialect.write(Reply(asked.turn, bot(asked.view)))) for asked in questions]
            memory.append(server.memory_info().rss / 2**20)
            await asyncio.sleep(PAUSE)
            started = time.perf_counter()
            for seat, frame in zip(seats, frames, strict=True):
                await seat.send(frame)
            questions = await asyncio.gather(*map(question_on, seats))
            trips.append(1000 * (time.perf_counter() - started))
    return trips[:-1], memory


def measure(name, spectators):
    settings = [part for key, value in TABLES[name].items() for part in ("--set", f"{key}={json.dumps(value)}")]
    arguments = ["serve", name, "--port", 0, "--seed", 1, "--clock", "off", *settings]
    spawn = multiprocessing.get_context("spawn")
    ready, snapshots = spawn.Event(), spawn.RawValue("q")
    with tempfile.TemporaryDirectory() as folder, running(*arguments, cwd=folder) as server:
        links = {label: socket_url(link) for label, link in links_in(server.stdout).items()}
        gallery = spawn.Process(target=watch, args=(links["Watch"], spectators, ready, snapshots), daemon=True)
        if spectators:
            gallery.start()
            ready.wait()
        seats = [url for label, url in links.items() if label.startswith("Seat")]
        trips, memory = asyncio.run(play(find_game(name), seats, psutil.Process(server.pid)))
        server.communicate()
    if spectators:
        gallery.join()
    middle, tail = statistics.median(trips), statistics.quantiles(trips, n=20, method="inclusive")[-1]
    print(
        f"{name:<10} {spectators:>10} {len(memory):>6} {middle:>7.1f} {tail:>7.1f} {max(trips):>7.1f} "
        f"{memory[1]:>9.1f} {memory[-1]:>8.1f} {snapshots.value:>10,}",
        flush=True,
    )


def main():
    print(f"{'':29}{'round trip, ms':^23} {'server memory, MiB':>18}")
    print("game       spectators  turns  median     95%    most    turn 2     last  snapshots")
    for name in TABLES:
        for spectators in (0, SPECTATORS):
            measure(name, spectators)
