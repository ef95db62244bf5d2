"""What commands print. Every string is shown as text: never as markup, and never as a terminal control."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TextIO, TypeVar

from rich.console import Console
from rich.text import Text

from spillover.util.terminal import printable

T = TypeVar("T")

for stream in (sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # talk in any script, on a terminal of any encoding

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def say(text: str, *, style: str = "", console: Console = out) -> None:
    console.print(Text(printable(text), style))


def warn(text: str) -> None:
    say(text, style="yellow", console=err)


def print_json(document: object, file: TextIO | None = None) -> None:
    print(json.dumps(document, indent=2, allow_nan=False), file=file, flush=True)


def reserve_standard_output() -> Callable[[object], None]:
    """From now on, send all that anyone prints to standard error. Returns a `print_json` for the real output.

    It works on the descriptor, so it holds for a player's child processes and C libraries too.
    """
    sys.stdout.flush()
    real_output = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return partial(print_json, file=real_output)


@contextmanager
def standard_output_diverted() -> Iterator[None]:
    """The same for a block. A process that is started inside it prints to standard error for good."""
    sys.stdout.flush()
    real_output = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(real_output, sys.stdout.fileno())
        os.close(real_output)


def score_text(score: float) -> str:
    return f"{score:,.0f}" if abs(score) >= 1000 or isinstance(score, int) else f"{score:.2f}"


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Yields the function that moves it on."""
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        yield partial(bar.advance, bar.add_task(label, total=total))


def tracked(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """The items, with a progress bar that counts them."""
    with progress_bar(label, total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def compile_notice() -> Iterator[None]:
    """Explain the wait, once, if kernels have to be compiled inside the block."""
    log = logging.getLogger("spillover.compile")

    class Notice(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            log.removeHandler(self)
            say("Compiling the rules. That can take half a minute, the first time only.", style="dim", console=err)

    log.setLevel(logging.INFO)
    log.addHandler(notice := Notice())
    try:
        yield
    finally:
        log.removeHandler(notice)
