"""Between the product's times, in milliseconds, and Django's, in the site's time zone."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from newsrec.ingest.times import EARLIEST, LATEST
from newsrec_core.time import DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def as_moment(time: int) -> datetime:
    """The last day of the year 9999 is out of reach in some zones, so it becomes the one before."""
    return timezone.localtime(_EPOCH + min(max(time, EARLIEST), LATEST - DAY) * _MILLISECOND)


def as_time(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND
