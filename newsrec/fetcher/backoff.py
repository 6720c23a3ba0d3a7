"""Works out how long to leave a source alone after it fails."""

from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

LONGEST_BACKOFF = timedelta(hours=12)
# A mistaken header mustn't silence a source for good.
LONGEST_RETRY_AFTER = timedelta(days=7)


def backoff(interval: timedelta, failures: int) -> timedelta:
    """Returns the time to wait: the interval after one failure, doubled by each further one."""
    doubled: timedelta = interval * 2 ** min(failures - 1, 10)
    return max(interval, min(doubled, LONGEST_BACKOFF))


def retry_time(retry_after: str | None, now: datetime) -> datetime | None:
    """Returns the time that a Retry-After header asks for, in seconds or as a date."""
    text = (retry_after or "").strip()
    if text.isdecimal():
        return now + timedelta(seconds=min(float(text), LONGEST_RETRY_AFTER.total_seconds()))
    try:
        time = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return min(time.replace(tzinfo=time.tzinfo or UTC), now + LONGEST_RETRY_AFTER)
