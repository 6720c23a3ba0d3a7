"""The stretches of time that a chart is drawn over."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol, TypeVar

from newsrec.base.time import as_datetime, as_time
from newsrec_core.time import DAY, HOUR


class Hourly(Protocol):
    @property
    def hour(self) -> int: ...


Row = TypeVar("Row", bound=Hourly)


@dataclass(frozen=True)
class Period:
    starts: tuple[int, ...]  # of its steps
    step: int  # HOUR or DAY

    @classmethod
    def hours(cls, count: int, until: int) -> "Period":
        last = until // HOUR * HOUR
        return cls(tuple(last - back * HOUR for back in reversed(range(count))), HOUR)

    @classmethod
    def days(cls, count: int, until: int) -> "Period":
        """Returns the latest days, each from midnight in the site's time zone."""
        last = as_datetime(until).replace(hour=0, minute=0, second=0, microsecond=0)
        return cls(tuple(as_time(last - timedelta(back)) for back in reversed(range(count))), DAY)

    @property
    def start(self) -> int:
        return self.starts[0]

    def by_step(self, rows: Iterable[Row]) -> list[list[Row]]:
        """Groups rows by the period's steps, and leaves out those from before its start."""
        steps: list[list[Row]] = [[] for _ in self.starts]
        for row in rows:
            if place := bisect_right(self.starts, row.hour):
                steps[place - 1].append(row)
        return steps
