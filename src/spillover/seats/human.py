"""A person at the terminal."""

import queue
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from spillover.errors import SeatError
from spillover.game import Game
from spillover.match import Json
from spillover.seats.base import Attempt, Request, Seat
from spillover.util.terminal import one_line, printable
from spillover.util.threads import in_daemon_thread

T = TypeVar("T")
POLL_SECONDS = 0.05


class HumanSeat(Seat):
    name = "human"
    kind = "human"
    tries = 2
    keeps_own_time = True

    def __init__(self, game: Game) -> None:
        self._briefing = game.briefing

    async def reply(self, request: Request, attempt: Attempt) -> object:
        view, prompter = request.view(), TerminalPrompter()

        def interview() -> Json:
            with _KEYBOARD.in_use:
                prompter.show(f"\n{self._briefing.describe(view)}\n")
                return self._briefing.interview(view, prompter)

        try:
            return await in_daemon_thread(interview)
        finally:
            prompter.abandoned.set()


class _Keyboard:
    """Standard input, shared by all human seats. A line that comes after its question timed out answers the next."""

    def __init__(self) -> None:
        self.in_use = threading.Lock()
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._line_is_awaited = False

    def read_line(self, abandoned: threading.Event) -> str:
        if not self._line_is_awaited:
            self._line_is_awaited = True
            threading.Thread(target=self._fetch_line, daemon=True).start()
        while not abandoned.is_set():
            try:
                line = self._lines.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            self._line_is_awaited = False
            if line is None:
                raise SeatError("its input ended, or is not text")
            return line
        raise TimeoutError

    def _fetch_line(self) -> None:
        _held = sys.stdin  # else Python closes it at exit, meets the lock that this thread holds, and aborts
        try:
            self._lines.put(input())
        except (EOFError, OSError, UnicodeError):
            self._lines.put(None)


_KEYBOARD = _Keyboard()


class TerminalPrompter:
    """Questions go to standard error, which leaves standard output to results."""

    def __init__(self) -> None:
        self.abandoned = threading.Event()

    def show(self, text: str) -> None:
        if not self.abandoned.is_set():
            print(printable(text), end="", file=sys.stderr, flush=True)

    def number(self, label: str, low: int, high: int, default: int) -> int:
        def read(typed: str) -> int | None:
            is_number = len(typed) < 20 and typed.removeprefix("-").isdecimal()
            return int(typed) if is_number and low <= int(typed) <= high else None

        return self._ask(f"{label} ({low} to {high})", default, read, f"a whole number from {low} to {high}")

    def choice(self, label: str, options: Sequence[str], default: str) -> str:
        def read(typed: str) -> str | None:
            exact = [option for option in options if option.lower() == typed.lower()]
            fitting = exact or [option for option in options if option.lower().startswith(typed.lower())]
            return fitting[0] if len(fitting) == 1 else None

        return self._ask(f"{label} ({', '.join(options)})", default, read, "one of those; its first letters will do")

    def text(self, label: str) -> str:
        return self._ask(label, "", str, "")

    def _ask(self, question: str, default: T, read: Callable[[str], T | None], wanted: str) -> T:
        while True:
            self.show(f"{question} [{default}]: " if default != "" else f"{question}: ")
            typed = _KEYBOARD.read_line(self.abandoned).strip()
            if (answer := read(typed) if typed else default) is not None:
                return answer
            self.show(f"  '{one_line(typed[:40])}' will not do. Type {wanted}.\n")
