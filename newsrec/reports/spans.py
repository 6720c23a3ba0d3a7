"""The span of time that a report covers: whole hours on the site's clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import TypeVar

import polars as pl
from django.utils import timezone

from newsrec.base.errors import UserError
from newsrec.base.time import EARLIEST, as_datetime, as_time
from newsrec.reports.periods import Period
from newsrec_core.time import DAY, HOUR, SECOND

USUAL_DAYS = 7
MOST_DAYS = 400
MOST_HOURS_DRAWN = 49  # two days, of which one may have 25; a longer span is drawn by day

Time = TypeVar("Time", int, pl.Expr)


@dataclass(frozen=True)
class Span:
    start: int
    end: int  # which it doesn't include

    @classmethod
    def asked(cls, first: date | None, last: date | None, now: int) -> "Span":
        """Returns the span between two dates, both included, or two times widened to whole hours.

        It ends with the current hour unless `last` is given, and is `USUAL_DAYS` long unless
        `first` is. Raises UserError if it is empty or too long.
        """
        if any(each and not 1970 <= each.year < 9999 for each in (first, last)):
            raise UserError("A report's dates must be in the years 1970 to 9998.")
        end = hour_of(now) + HOUR
        if last:
            beyond = last if isinstance(last, datetime) else last + timedelta(1)
            end = hour_of(_time_of(beyond) - 1) + HOUR
        start = hour_of(_time_of(first)) if first else _earlier(end, timedelta(USUAL_DAYS))
        if start >= end:
            raise UserError("A report's period must start before it ends.")
        if (span := cls(start, end)).length > timedelta(MOST_DAYS):
            raise UserError(f"A report covers up to {MOST_DAYS} days. Choose a shorter period.")
        return span

    @property
    def length(self) -> timedelta:
        """Its length on the site's clock, by which a day is a day even when the clocks change."""
        return as_datetime(self.end) - as_datetime(self.start)

    def so_far(self, now: int) -> "Span":
        """Returns the part of it up to the end of the current hour, which may be empty."""
        return Span(self.start, max(self.start, min(self.end, hour_of(now) + HOUR)))

    def before(self, now: int) -> "Span":
        """Returns the span just before it, cut as short as this one still is."""
        length = self.length or timedelta(hours=1)  # the hour that the clocks repeat has none
        return Span(_earlier(self.start, length), _earlier(self.so_far(now).end, length))

    def steps(self, step: int | None = None) -> Period:
        """Returns its hours or its days, whichever suits a chart unless `step` says."""
        if (step or self._step) == HOUR:
            return Period(tuple(range(self.start, self.end, HOUR)) or (self.start,), HOUR)
        starts = [self.start]
        while (midnight := day_around(starts[-1])[1]) < self.end:
            starts.append(midnight)
        return Period(tuple(starts), DAY)

    @property
    def _step(self) -> int:
        return HOUR if self.end - self.start <= MOST_HOURS_DRAWN * HOUR else DAY


def hour_of(moment: Time) -> Time:
    """Returns the start of the hour on the site's clock, which in India is at half past in UTC."""
    offset = timezone.localtime().utcoffset() or timedelta()
    return moment - (moment + int(offset.total_seconds()) * SECOND) % HOUR


def day_around(moment: int) -> tuple[int, int]:
    """Returns the start and the end of the site's day that has this time."""
    day = as_datetime(max(moment, EARLIEST + DAY)).date()
    return _time_of(day), _time_of(day + timedelta(1))


def _time_of(day: date) -> int:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    return as_time(moment if moment.tzinfo else timezone.make_aware(moment))


def _earlier(moment: int, by: timedelta) -> int:
    return as_time(as_datetime(moment) - by)
