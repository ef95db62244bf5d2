"""The report's tables, each on a card."""

from collections.abc import Sequence

from spillover.league.report.markup import Html, tag
from spillover.util.sheet import NOTHING, Cell, Sheet


def table_cell(cell: Cell, heading: str) -> Html:
    under = tag("small", cell.under) if cell.under else ""
    return tag("td.empty" if cell.text == NOTHING else "td", tag("span", cell.text), under, data_label=heading)


def sheet_card(sheet: Sheet) -> Html:
    rows = [
        tag(f"tr.{kind}", tag("th", line[0].text, scope="row"), *map(table_cell, line[1:], sheet.headings[1:]))
        for kind, lines in (("", sheet.lines), ("reference", sheet.references))
        for line in lines
    ]
    return table_card(sheet.title, sheet.headings, rows, "words" if sheet.words > 1 else "")


def table_card(title: str, headings: Sequence[str], rows: Sequence[Html], kind: str = "") -> Html:
    head = tag("thead", tag("tr", *(tag("th", heading, scope="col") for heading in headings)))
    body = tag(f"table.{kind}.{'many' * (len(headings) > 3)}", head, tag("tbody", *rows))
    table = tag("div.scroll", body, tabindex=0, role="region", aria_label=title)
    return tag("div.card.wide" if len(headings) > 5 or kind == "words" else "div.card", tag("h3", title), table)
