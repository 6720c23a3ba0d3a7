"""Lays a chart out in a box of 100 by 100, for `parts/chart.html` to draw as SVG."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from newsrec.base.time import as_datetime
from newsrec.reports.periods import Period
from newsrec_core.time import HOUR

_ROUND_TOPS = (1, 2, 3, 4, 6, 8, 10)


class ChartLine(NamedTuple):
    name: str
    path: str
    area: str
    dots: str  # for values with a gap on both sides


@dataclass(frozen=True)
class SvgChart:
    lines: list[ChartLine]
    scale: list[str]  # from the top down
    times: list[str]  # of the first step, the middle one and the last
    steps: list[str]  # each one in words, for a pointer or a screen reader
    is_empty: bool


def chart(
    period: Period,
    series: Mapping[str, Sequence[float | None]],
    spell: Callable[[float | None], str],
) -> SvgChart:
    """Lays out a line for each series. A value of None leaves a gap."""
    values = [value for each in series.values() for value in each if value]
    top = round_up(max(values, default=1))
    if all(isinstance(value, int) for value in values):
        top += top % 2  # so that the middle of the scale is a whole number too
    pattern = "%a %H:%M" if period.step == HOUR else "%-d %b"
    times = [as_datetime(start).strftime(pattern) for start in period.starts]
    return SvgChart(
        lines=[_line(name, each, top) for name, each in series.items()],
        scale=[spell(value) for value in (top, top / 2, 0)],
        times=[times[0], times[len(times) // 2], times[-1]],
        steps=[
            f"{time}: " + ", ".join(f"{name} {spell(each[step])}" for name, each in series.items())
            for step, time in enumerate(times)
        ],
        is_empty=not values,
    )


def round_up(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(value))
    return next(top * unit for top in _ROUND_TOPS if top * unit >= value or top == _ROUND_TOPS[-1])


def _line(name: str, values: Sequence[float | None], top: float) -> ChartLine:
    runs: list[list[tuple[float, float]]] = [[]]
    for step, value in enumerate(values):
        if value is None:
            runs.append([])
        else:
            runs[-1].append(((step + 0.5) / len(values) * 100, 100 - value / top * 100))
    paths, areas, dots = [], [], []
    for run in filter(None, runs):
        # The closing `h0` makes a dot of a run that has one point.
        paths.append("M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in run) + "h0")
        areas.append(f"{paths[-1]}V100H{run[0][0]:.2f}Z")
        if len(run) == 1:
            dots.append(paths[-1])
    return ChartLine(name, "".join(paths), "".join(areas), "".join(dots))
