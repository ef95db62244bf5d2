"""What commands print. Every string is shown as text: never as markup, and never as a terminal control."""

import io
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from spillover.terminal import one_line, printable

for stream in (sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # talk in any script, on a terminal of any encoding

WIDE_ENOUGH_FOR_ANY_TABLE = 1000

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def say(text: str, *, style: str = "", console: Console = out) -> None:
    console.print(Text(printable(text), style))


def warn(text: str) -> None:
    say(text, style="yellow", console=err)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, words: int = 1, console: Console = out
) -> None:
    """The first `words` columns hold words, and the rest numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(Text(one_line(heading)), justify="left" if column < words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(str(cell))) for cell in row))
    if not console.is_terminal:
        console.width = WIDE_ENOUGH_FOR_ANY_TABLE  # a file or a pipe has no edge to fold at
    console.print(table)


def score_text(score: float) -> str:
    return f"{score:,.0f}" if abs(score) >= 1000 or isinstance(score, int) else f"{score:.2f}"


@contextmanager
def compile_notice() -> Iterator[None]:
    """Explain the wait, once, if kernels have to be compiled inside the block."""
    log = logging.getLogger("spillover.compile")

    class Notice(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            log.removeHandler(self)
            say("Compiling the rules. That takes a few seconds, the first time only.", style="dim", console=err)

    log.setLevel(logging.INFO)
    log.addHandler(notice := Notice())
    try:
        yield
    finally:
        log.removeHandler(notice)
