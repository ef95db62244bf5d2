"""A table of text, the same in a terminal and on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

NOTHING = "–"


class Cell(NamedTuple):
    text: str
    under: str = ""
    """In small print: an interval, or a warning."""


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: list[str]
    lines: list[list[Cell]]
    words: int = 1
    """How many of the first columns hold words, not numbers."""

    references: list[list[Cell]] = field(default_factory=list)
    apart: tuple[str, ...] = ()
    """The headings of columns that make a table of their own, where there is no room for all."""

    @classmethod
    def plain(cls, headings: Sequence[str], rows: Iterable[Iterable[object]], words: int = 1) -> Self:
        return cls("", list(headings), [[Cell(str(value)) for value in row] for row in rows], words)
