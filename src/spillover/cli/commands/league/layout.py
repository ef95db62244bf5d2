"""Fitting tables and sentences to a terminal. A file or a pipe has no edge, and gets them whole."""

import textwrap
from itertools import zip_longest

from rich.cells import cell_len

from spillover.cli.output import WIDE_ENOUGH_FOR_ANY_TABLE, out, print_table, say
from spillover.league.sheets import Cell, Sheet
from spillover.league.wording import NOTHING

GAP = 3  # between columns
LONGEST_NAME = 20  # on one line, in a table that is too wide


def paragraph(text: str, *, style: str = "", bullet: str = "") -> None:
    lines = _wrapped(text, out.width - len(bullet)) if out.is_terminal else [text]
    for number, line in enumerate(lines):
        say((" " * len(bullet) if number else bullet) + line, style=style)


def print_sheet(sheet: Sheet) -> None:
    """Intervals stand under their means. Columns that do not fit go into a further table, so no number is folded."""
    room = out.width if out.is_terminal else WIDE_ENOUGH_FOR_ANY_TABLE
    name = sheet.headings.index("Player")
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
        _print_columns(sheet, columns, name, widths)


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


def _print_columns(sheet: Sheet, columns: list[int], name: int, widths: list[int]) -> None:
    references = [line for line in sheet.references if any(line[at].text != NOTHING for at in columns if at > name)]
    divider = [Cell("References:" if column == name else "") for column in range(len(widths))]
    rows: list[tuple[str, ...]] = []
    for line in sheet.lines + [divider] * bool(references) + references:
        stacks = ([*_wrapped(line[at].text, widths[at]), *filter(None, [line[at].under])] for at in columns)
        rows += zip_longest(*stacks, fillvalue="")
    print_table([sheet.headings[at] for at in columns], rows, words=sum(at < sheet.words for at in columns))
    say("")


def _wrapped(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, max(1, width), break_on_hyphens=False)
