"""Works out when a reader's mail is due."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from newsrec.base.config import config
from newsrec.models import ReaderProfile
from newsrec_core.time import HOUR, SECOND

GRACE = 3 * HOUR  # later than this, a mail waits for the next day


def zone_of(reader_id: str) -> ZoneInfo:
    named = ReaderProfile.objects.filter(id=reader_id).values_list("timezone", flat=True).first()
    return ZoneInfo(named or config().time_zone)


def next_at(hour: int, zone: ZoneInfo, after: int) -> int:
    """Returns when it is next this hour. One that clocks skip is late; a repeat comes once."""
    today = datetime.fromtimestamp(after / SECOND, zone).date()
    days = (today + timedelta(days) for days in range(3))
    times = (round(datetime.combine(day, time(hour), zone).timestamp()) * SECOND for day in days)
    return next(each for each in times if each > after)


def is_the_hour(hour: int, zone: ZoneInfo, now: int) -> bool:
    return next_at(hour, zone, now - GRACE) <= now


def same_day(one: int, other: int, zone: ZoneInfo) -> bool:
    """Returns whether two times share a date or are close, as after a change of hour or zone."""
    days = {datetime.fromtimestamp(each / SECOND, zone).date() for each in (one, other)}
    return len(days) == 1 or abs(one - other) < 12 * HOUR
