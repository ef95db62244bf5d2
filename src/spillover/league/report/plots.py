"""Plots as plain elements placed by percentages, so that they fit any width, text included, with no script."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from spillover.league.report.markup import Html, joined, tag
from spillover.util.intervals import Mean

MARGIN = 0.08
MOST_TICKS = 5
LABEL_HEIGHT, LABEL_REACH, LETTER_WIDTH, DOT_RADIUS = 6, 46, 3.5, 1.5  # percent of a plot on a phone


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, means: Iterable[Mean], *also: float) -> Self:
        values = [*also, *(value for mean in means for value in mean if value is not None)]
        margin = (max(values) - min(values)) * MARGIN or abs(values[0]) * MARGIN or 1
        return cls(min(values) - margin, max(values) + margin)

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def span(self, mean: Mean) -> tuple[float, float]:
        """Where its interval starts, and how long it is."""
        low, high = (self.percent(mean.mean if end is None else end) for end in (mean.low, mean.high))
        return low, round(high - low, 2)

    def ticks(self) -> list[float]:
        least = (self.high - self.low) / MOST_TICKS
        steps = (factor * 10.0 ** math.floor(math.log10(least)) for factor in (1, 2, 5, 10))
        step = next(step for step in steps if step >= least)
        return [step * number for number in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


class Point(NamedTuple):
    label: str
    colour: str
    x: Mean
    y: Mean


class Patch(NamedTuple):
    """Room on a plot, as high as a label."""

    left: float
    right: float
    bottom: float


class Ruler(NamedTuple):
    title: str
    axis: Axis
    written: Callable[[float], str]


def interval_bar(mean: Mean, axis: Axis) -> Html:
    start, length = axis.span(mean)
    bar, dot = (
        tag("i.bar", style=f"left:{start}%;width:{length}%"),
        tag("i.dot", style=f"left:{axis.percent(mean.mean)}%"),
    )
    return tag("div.track", bar, dot, aria_hidden="true")


def scatter(title: str, caption: str, points: Sequence[Point], x: Ruler, y: Ruler) -> Html:
    grid = [
        tag(f"div.tick.{side}.{'' if value else 'zero'}", tag("span", scale.written(value)), style=f"{edge}:{at}%")
        for side, edge, scale in (("x", "left", x), ("y", "bottom", y))
        for value in scale.axis.ticks()
        for at in [scale.axis.percent(value)]
    ]
    dots = [(x.axis.percent(point.x.mean), y.axis.percent(point.y.mean)) for point in points]
    taken = [Patch(left - DOT_RADIUS, left + DOT_RADIUS, bottom - LABEL_HEIGHT / 2) for left, bottom in dots]
    marks = [_mark(point, x, y, taken) for point in sorted(points, key=lambda point: -point.y.mean)]
    field = tag("div.field", *grid, *marks, role="img", aria_label=f"{title}. The same numbers are in the tables.")
    return tag(
        "figure.card",
        tag("figcaption", tag("h3", title), tag("p.hint", caption)),
        tag("p.axis", f"↑ {y.title}"),
        field,
        tag("p.axis.x", f"{x.title} →"),
    )


def _mark(point: Point, x: Ruler, y: Ruler, taken: list[Patch]) -> Html:
    left, bottom = x.axis.percent(point.x.mean), y.axis.percent(point.y.mean)
    (x_start, width), (y_start, height) = x.axis.span(point.x), y.axis.span(point.y)
    side, way = (f"left:{left}%", 1) if left < 55 else (f"right:{100 - left:.2f}%", -1)
    ends = [left + way * reach for reach in (2 * DOT_RADIUS, min(LABEL_REACH, LETTER_WIDTH * (len(point.label) + 1)))]
    label_at = _free_height(min(ends), max(ends), bottom, taken)
    low, high = sorted([bottom, label_at + LABEL_HEIGHT / 2])
    parts = joined(
        tag("i.whisker", style=f"left:{x_start}%;width:{width}%;bottom:{bottom}%"),
        tag("i.whisker", style=f"left:{left}%;bottom:{y_start}%;height:{height}%"),
        tag("i.leader", style=f"left:{left}%;bottom:{low:.2f}%;height:{high - low:.2f}%") if label_at != bottom else "",
        tag("i.dot", style=f"left:{left}%;bottom:{bottom}%"),
        tag("span.label", point.label, style=f"{side};bottom:{label_at:.2f}%"),
    )
    return tag("div.point", parts, style=f"--player:{point.colour}")


def _free_height(left: float, right: float, bottom: float, taken: list[Patch]) -> float:
    """The nearest height at which a label covers no dot, and no label placed before."""
    heights = [bottom + LABEL_HEIGHT * step / 2 for step in sorted(range(32, -33, -1), key=abs)]
    near = [patch.bottom for patch in taken if patch.left < right and left < patch.right]
    free = (at for at in heights if 0 <= at <= 98 and all(abs(at - height) >= LABEL_HEIGHT - 0.01 for height in near))
    taken.append(Patch(left, right, next(free, bottom)))
    return taken[-1].bottom
