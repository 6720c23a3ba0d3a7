"""Converts between times in milliseconds and datetimes in the site's time zone."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from newsrec.files.times import EARLIEST, LATEST
from newsrec_core.time import DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def as_moment(time: int) -> datetime:
    """Returns a time as a local datetime, a day short of the year 10000 at most, for any zone."""
    return timezone.localtime(_EPOCH + min(max(time, EARLIEST), LATEST - DAY) * _MILLISECOND)


def as_time(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND
