"""A line chart as SVG. Places are percentages, so that it fits any width with its text unscaled."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from flask import Flask, render_template
from markupsafe import Markup

MOST_DOTS = 30
"""A line with more points than this is drawn without a dot on each."""


class Tick(NamedTuple):
    at: float
    label: str


class ChartLine(NamedTuple):
    name: str
    path: str
    dots: list[tuple[float, float]]
    last: str


class ChartMark(NamedTuple):
    """A point of the first line that stands out, and leads somewhere."""

    x: int
    tone: str
    label: str
    address: str


class Axis:
    """Round, whole-numbered ticks that span some values."""

    def __init__(self, low: float, high: float, *, most_steps: int, snug: bool = False) -> None:
        rough = max((high - low) / most_steps, 1)
        magnitude = 10 ** math.floor(math.log10(rough))
        step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude >= rough)
        self.low = low if snug else math.floor(low / step) * step
        self.high = max(high if snug else math.ceil(high / step) * step, self.low + 1)
        self.ticks = range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def install(app: Flask) -> None:
    app.add_template_global(line_chart)


def line_chart(
    series: Mapping[str, Sequence[int | None]],
    *,
    title: str,
    x_label: str,
    first_x: int = 0,
    y_text: Callable[[int], str] = str,
    include: Iterable[int] = (0,),
    marks: Iterable[ChartMark] = (),
    cursor: int | None = None,
) -> Markup:
    """One line for each name in `series`, with a gap wherever a value is None.

    The first value stands at `first_x`. The vertical axis always reaches the values in `include`. An upright
    line stands at `cursor`.
    """
    known = [value for values in series.values() for value in values if value is not None]
    if not known:
        return Markup()
    known.extend(include)
    across = Axis(first_x, first_x + max(map(len, series.values())) - 1, most_steps=6, snug=True)
    up = Axis(min(known), max(known), most_steps=5)

    def line(name: str, values: Sequence[int | None]) -> ChartLine:
        points = [
            None if value is None else (across.percent(x), round(100 - up.percent(value), 2))
            for x, value in enumerate(values, first_x)
        ]
        runs = [list(filter(None, run)) for drawn, run in groupby(points, bool) if drawn]
        path = " ".join("M" + "L".join(f"{x:g},{y:g}" for x, y in run) for run in runs)
        dots = [point for run in runs for point in (run if len(values) <= MOST_DOTS else run[-1:])]
        last = next((y_text(value) for value in reversed(values) if value is not None), "")
        return ChartLine(name, path, dots, last)

    first = next(iter(series.values()))
    return Markup(
        render_template(
            "components/chart.html",
            title=title,
            x_label=x_label,
            x_ticks=[Tick(across.percent(x), str(x)) for x in across.ticks],
            y_ticks=[Tick(100 - up.percent(y), y_text(y)) for y in up.ticks],
            lines=[line(name, values) for name, values in series.items()],
            marks=[
                (mark, across.percent(mark.x), round(100 - up.percent(value), 2))
                for mark in marks
                if (value := first[mark.x - first_x]) is not None
            ],
            cursor=None if cursor is None else across.percent(cursor),
        )
    )
