"""One WebSocket, kept at arm's length: sending never waits, and a peer that floods or stops reading is cut off."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from spillover.dialect import Frame, on_the_wire
from spillover.server.limits import (
    FRAMES_A_SECOND,
    FRAMES_AT_ONCE,
    LARGEST_BACKLOG,
    MOST_PULSES_UNANSWERED,
    PULSE_SECONDS,
    SNAPSHOTS_A_SECOND,
    Closing,
)

ANSWERS_TO_A_FRAME = 2


class Connection:
    def __init__(self, socket: WebSocket) -> None:
        self.is_page = False
        """A browser page, which is sent snapshots in place of the game's dialect."""

        self._socket = socket
        self._queue: deque[str | bytes] = deque()
        self._backlog = 0
        self._snapshot: Callable[[], str] | None = None
        self._closing: Closing | None = None
        self._pulses_unanswered = 0
        self._has_work, self._abandoned = asyncio.Event(), asyncio.Event()
        self._allowance, self._allowance_at = float(FRAMES_AT_ONCE), time.monotonic()

    def send(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            self.send_encoded(on_the_wire(frame))

    def send_encoded(self, data: str | bytes) -> None:
        if self._backlog > LARGEST_BACKLOG:
            self.abandon()
        elif not self._closing:
            self._queue.append(data)
            self._backlog += len(data)
            self._allowance += ANSWERS_TO_A_FRAME  # so that a quick game is no flood
            self._has_work.set()

    def show(self, snapshot: Callable[[], str]) -> None:
        """Send what this gives when its turn comes. A slow reader misses snapshots, and none pile up for it."""
        self._snapshot = snapshot
        self._has_work.set()

    def close(self, closing: Closing) -> None:
        """Close, once what is waiting has been sent."""
        self._closing = self._closing or closing
        self._has_work.set()

    def abandon(self) -> None:
        self._abandoned.set()

    async def run(self, hear: Callable[[str | bytes], None]) -> None:
        """Carry frames both ways, until either side has had enough."""
        jobs = self._read(hear), self._write(), self._take_pulse(), self._abandoned.wait()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for task in finished:
            task.result()

    async def _read(self, hear: Callable[[str | bytes], None]) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            self._pulses_unanswered = 0
            if not self._spend_allowance():
                self.close(Closing.FLOOD)
                await asyncio.sleep(1)  # time to say why, if it is listening
                return
            if not self._closing:
                hear(message["bytes"] if message.get("text") is None else message["text"])
            await asyncio.sleep(0)

    async def _take_pulse(self) -> None:
        """A page answers each pulse, so both ends notice a link that died without a word. Scripts cannot see pings."""
        while self._pulses_unanswered <= MOST_PULSES_UNANSWERED:
            await asyncio.sleep(PULSE_SECONDS)
            if self.is_page:
                self._pulses_unanswered += 1
                self.send([{"type": "pulse"}])

    def _spend_allowance(self) -> bool:
        now = time.monotonic()
        earned = (now - self._allowance_at) * FRAMES_A_SECOND
        self._allowance, self._allowance_at = min(FRAMES_AT_ONCE, self._allowance + earned) - 1, now
        return self._allowance >= 0

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # uvicorn raises the second once it has closed a socket
            while True:
                await self._has_work.wait()
                self._has_work.clear()
                snapshot, self._snapshot = self._snapshot, None
                if snapshot:
                    await self._socket.send_text(snapshot())
                while self._queue:
                    data = self._queue.popleft()
                    await (self._socket.send_text(data) if isinstance(data, str) else self._socket.send_bytes(data))
                    self._backlog -= len(data)
                if self._closing and not self._snapshot:
                    return await self._socket.close(*self._closing.value)
                if snapshot:
                    await asyncio.sleep(0 if self._closing else 1 / SNAPSHOTS_A_SECOND)
