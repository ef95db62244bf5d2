"""Plots as plain elements placed by percentages, so that they fit any width, text included, with no script."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from spillover.league.report.labels import Box, Label, arrange, shortened
from spillover.league.report.markup import Html, joined, tag
from spillover.util.intervals import Mean

MARGIN = 0.08
MOST_TICKS = 5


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
        tag(f"div.tick.{side}.{'' if value else 'zero'}", tag("span", ruler.written(value)), style=f"{edge}:{at}%")
        for side, edge, ruler in (("x", "left", x), ("y", "bottom", y))
        for value in ruler.axis.ticks()
        for at in [ruler.axis.percent(value)]
    ]
    points, names = sorted(points, key=lambda point: -point.y.mean), [point.label for point in points]
    labels = [
        Label(shortened(point.label, names), x.axis.percent(point.x.mean), y.axis.percent(point.y.mean))
        for point in points
    ]
    height, boxes = arrange(labels)
    marks = (_mark(*each, x.axis, y.axis) for each in zip(points, labels, boxes, strict=True))
    described = f"{title}. The same numbers are in the tables."
    field = tag("div.field", *grid, *marks, style=f"height:{height}rem", role="img", aria_label=described)
    return tag(
        "figure.card",
        tag("figcaption", tag("h3", title), tag("p.hint", caption)),
        tag("p.axis", f"↑ {y.title}"),
        field,
        tag("p.axis.x", f"{x.title} →"),
    )


def _mark(point: Point, label: Label, box: Box, x: Axis, y: Axis) -> Html:
    (x_start, width), (y_start, height) = x.span(point.x), y.span(point.y)
    parts = joined(
        tag("i.whisker", style=f"left:{x_start}%;width:{width}%;bottom:var(--y)"),
        tag("i.whisker", style=f"left:var(--x);bottom:{y_start}%;height:{height}%"),
        tag("i.leader"),
        tag("i.dot"),
        tag("span.label", label.text, title=point.label),
    )
    style = f"--player:{point.colour};--x:{label.x}%;--y:{label.y}%;--label:{box.bottom:.2f}rem"
    return tag("div.point", parts, style=style)
