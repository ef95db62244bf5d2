"""A plot's labels: short enough to fit, still distinct, and placed where they cover no dot and no other label."""

import math
import re
from collections.abc import Sequence
from itertools import count, zip_longest
from typing import NamedTuple

from rich.cells import cell_len

LONGEST = 26

# In rem, as report.css has them on a phone, in a wide font. What lies apart there does so on any wider plot.
PLOT_WIDTH, PLOT_HEIGHT, LINE, DOT = 16.8, 19, 1.2, 0.8
LETTER, WIDE_LETTER, PADDING = 0.55, 0.85, 0.4


class Label(NamedTuple):
    text: str
    x: float
    y: float
    """Of its dot, in percent of the plot."""


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.bottom < other.top and other.bottom < self.top
        )


def shortened(name: str, rivals: Sequence[str]) -> str:
    """Keeps each word at which the name first differs from a rival, and then as much of its start as fits.

    The viewer's `names.js` does the same.
    """
    if len(name) <= LONGEST:
        return name
    words = _words_of(name)
    kept = {
        next(at for at, (own, other) in enumerate(zip_longest(words, _words_of(rival))) if own != other)
        for rival in rivals
        if rival != name
    }

    def text() -> str:
        return re.sub("…+", "…", "".join(word if at in kept else "…" for at, word in enumerate(words)))

    for at, word in enumerate(words):
        if len(text()) + len(word) > LONGEST:
            break
        kept.add(at)
    return text()


def _words_of(name: str) -> list[str]:
    return [word for word in re.findall(r"[\W_]?[^\W_]{0,10}", name) if word]


def arrange(labels: Sequence[Label]) -> tuple[int, list[Box]]:
    """The plot's height, which grows until all have room, and each label's place in it."""
    attempts = ((height, _arranged(labels, height)) for height in count(PLOT_HEIGHT, 4))
    return next((height, boxes) for height, boxes in attempts if len(boxes) == len(labels))


def _arranged(labels: Sequence[Label], height: int) -> list[Box]:
    """As far as the first that finds no room."""
    centres = [(label.x * PLOT_WIDTH / 100, label.y * height / 100) for label in labels]
    dots = [Box(x - DOT / 2, x + DOT / 2, y - DOT / 2, y + DOT / 2) for x, y in centres]
    placed: list[Box] = []
    for label, (_, y) in zip(labels, centres, strict=True):
        length = _length_of(label.text)
        width, depth = min(PLOT_WIDTH, length), LINE * math.ceil(length / PLOT_WIDTH)
        left = (PLOT_WIDTH - width) * label.x / 100  # so it spans its dot, and never leaves the plot
        gaps = (DOT / 2 + 0.01 + step / 4 for step in range(4 * height))
        bottoms = (bottom for gap in gaps for bottom in (y + gap, y - gap - depth) if 0 <= bottom <= height - depth)
        boxes = (Box(left, left + width, bottom, bottom + depth) for bottom in bottoms)
        if not (box := next((box for box in boxes if not any(map(box.overlaps, dots + placed))), None)):
            break
        placed.append(box)
    return placed


def _length_of(text: str) -> float:
    wide = len(re.findall("[A-Z@%…mw]", text))
    return PADDING + WIDE_LETTER * wide + LETTER * (cell_len(text) - wide)
