"""Lays lifts and their intervals out on scales of 100, for the experiment's page to draw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from newsrec.base.time import as_datetime
from newsrec.experiments.statistics import ArmComparison
from newsrec.web.desk.charts import round_up

WIDEST = 1.0  # a lift beyond this is drawn at the edge


class IntervalBar(NamedTuple):
    left: float
    width: float
    mark: float | None


class Band(NamedTuple):
    """One arm's interval over time."""

    area: str
    path: str
    scale: list[str]  # from the top down
    times: list[str]


def reach_for(goal: ArmComparison) -> float:
    """Returns how far a scale runs each side of 0, for the goal's interval to fit with room."""
    bounds = [abs(bound) for bound in (goal.lift, goal.low, goal.high) if bound]
    return min(WIDEST, round_up(2 * max(bounds, default=WIDEST)))


def bar(found: ArmComparison, reach: float) -> IntervalBar | None:
    if found.low is None:
        return None
    left, right = _place(found.low, reach), _place(found.high, reach)
    return IntervalBar(
        left, right - left, None if found.lift is None else _place(found.lift, reach)
    )


def band(history: Sequence[Any], arm: str) -> Band | None:
    """Lays out an arm's interval over time, or returns None until there are two points."""
    found = ((time, ArmComparison(*goals[arm])) for time, goals in history if arm in goals)
    points = [(time, each) for time, each in found if each.low is not None]
    if len(points) < 2:
        return None
    first, last = points[0][0], points[-1][0]
    across = [(time - first) / (last - first) * 100 for time, _ in points]
    reach = reach_for(points[-1][1])

    def line(part: str) -> list[str]:
        heights = (100 - _place(getattr(each, part), reach) for _, each in points)
        return [f"{x:.2f} {y:.2f}" for x, y in zip(across, heights, strict=True)]

    return Band(
        area="M" + "L".join(line("high") + line("low")[::-1]) + "Z",
        path="M" + "L".join(line("lift")),
        scale=[f"+{reach:.0%}", "0", f"−{reach:.0%}"],
        times=[f"{as_datetime(time):%-d %b, %H:%M}" for time in (first, last)],
    )


def _place(lift: float | None, reach: float) -> float:
    return 100 if lift is None else round(50 + 50 * max(-1, min(1, lift / reach)), 2)
