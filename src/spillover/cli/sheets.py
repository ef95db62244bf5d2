"""Fitting tables and sentences to a terminal. A file or a pipe has no edge, and gets them whole."""

import textwrap
from itertools import zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from spillover.cli.output import out, say
from spillover.util.sheet import NOTHING, Cell, Sheet
from spillover.util.terminal import one_line

WIDE_ENOUGH_FOR_ANY_TABLE = 1000
GAP = 3  # between columns
LONGEST_NAME = 20  # on one line, in a table that is too wide


def paragraph(text: str, *, style: str = "", bullet: str = "") -> None:
    lines = _wrapped(text, out.width - len(bullet)) if out.is_terminal else [text]
    for number, line in enumerate(lines):
        say((" " * len(bullet) if number else bullet) + line, style=style)


def print_sheet(sheet: Sheet, console: Console = out) -> None:
    """Intervals stand under their means. Columns that do not fit go into a further table, so no number is folded."""
    if not console.is_terminal:
        console.width = WIDE_ENOUGH_FOR_ANY_TABLE
    room, name = console.width, sheet.headings.index("Player") if "Player" in sheet.headings else 0
    widths = [
        max(map(cell_len, [heading, *(text for cell in cells for text in cell)]))
        for heading, *cells in zip(sheet.headings, *sheet.lines, *sheet.references, strict=True)
    ]
    tables = [list(range(len(widths)))]
    if _width_of(tables[0], widths) > room:
        widths[name] = min(widths[name], LONGEST_NAME)
        widths = [min(width, max(widths[name], room - widths[name] - GAP)) for width in widths]
        tables = _split(sheet, name, widths, room)
    for columns in tables:
        _print_columns(sheet, columns, name, widths, console)


def _width_of(columns: list[int], widths: list[int]) -> int:
    return sum(widths[column] + GAP for column in columns) - GAP


def _split(sheet: Sheet, name: int, widths: list[int], room: int) -> list[list[int]]:
    """Each table's columns. All have the one with the names."""
    tables = [list(range(name + 1))]
    apart = [column for column, heading in enumerate(sheet.headings) if heading in sheet.apart]
    for column in sorted(range(name + 1, len(widths)), key=apart.__contains__):
        if [column] == apart[:1] or _width_of([*tables[-1], column], widths) > room:
            tables.append([name])
        tables[-1].append(column)
    return tables


def _print_columns(sheet: Sheet, columns: list[int], name: int, widths: list[int], console: Console) -> None:
    references = [line for line in sheet.references if any(line[at].text != NOTHING for at in columns if at > name)]
    divider = [Cell("References:" if column == name else "") for column in range(len(widths))]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for at in columns:
        heading = Text(one_line(sheet.headings[at]))
        table.add_column(heading, justify="left" if at < sheet.words else "right", overflow="fold")
    for line in sheet.lines + [divider] * bool(references) + references:
        stacks = ([*_wrapped(line[at].text, widths[at]), *filter(None, [line[at].under])] for at in columns)
        for row in zip_longest(*stacks, fillvalue=""):
            table.add_row(*(Text(one_line(text)) for text in row))
    console.print(table)
    say("", console=console)


def _wrapped(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, max(1, width), break_on_hyphens=False)
