"""A bad link on 127.0.0.1: it delays all that passes, and can fall silent or drop its connections."""

import asyncio
import threading
from contextlib import contextmanager, suppress


class Proxy:
    def __init__(self, loop, target, delay):
        self.target, self.delay, self.is_silent, self.is_down = target, delay, False, False
        self._loop, self._writers = loop, set()
        self._server = self._run(asyncio.start_server(self._carry, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def to(self, link):
        return link.replace(f":{self.target}/", f":{self.port}/")

    def drop(self):
        """Break every connection, and each new one while `is_down` stays true."""
        self.is_down = True
        self._run(self._break_all())

    def close(self):
        self._loop.call_soon_threadsafe(self._server.close)
        self.drop()

    def _run(self, job):
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()

    async def _break_all(self):
        while self._writers:
            self._writers.pop().transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _carry(self, from_page, to_page):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target)
            self._writers |= {to_page, to_server}
            if not self.is_down:
                await asyncio.gather(self._pump(from_page, to_server), self._pump(from_server, to_page))
            to_server.transport.abort()
        to_page.transport.abort()

    async def _pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**20):
                if not self.is_silent:
                    self._loop.call_later(self.delay, lambda data=data: writer.is_closing() or writer.write(data))
        self._loop.call_later(self.delay, writer.close)


@contextmanager
def proxy(port, delay=0):
    """`delay` is in seconds, each way."""
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    link = Proxy(loop, port, delay)
    try:
        yield link
    finally:
        link.close()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
