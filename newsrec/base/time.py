"""Converts between times in milliseconds and datetimes in the site's time zone."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from newsrec_core.time import DAY, SECOND

# The years 1000 to 9999: earlier ones are placeholders, and later ones have no ISO 8601 form.
EARLIEST = -30_610_224_000_000
LATEST = 253_402_300_799_999

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def as_datetime(time: int) -> datetime:
    """Returns a time as a local datetime, a day short of the year 10000 at most, for any zone."""
    return timezone.localtime(_EPOCH + min(max(time, EARLIEST), LATEST - DAY) * _MILLISECOND)


def as_time(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def format_time(ms: int) -> str:
    moment = _EPOCH + ms * _MILLISECOND
    precision = "milliseconds" if ms % SECOND else "seconds"
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")
