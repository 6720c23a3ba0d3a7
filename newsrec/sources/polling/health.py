"""Records how a poll went, and when the next is due."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from newsrec.fetcher.backoff import backoff, retry_time
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.models import FeedSource

ERROR_LENGTH = 1000


def record_success(source: FeedSource, problems: Sequence[str]) -> None:
    now = timezone.now()
    source.polled_at = source.succeeded_at = now
    source.failures, source.retry_at = 0, None
    is_behind = source.archive and source.archive.is_behind
    source.due_at = now if is_behind else now + timedelta(minutes=source.interval_minutes)
    if problems:
        record_error(source, FeedError("; ".join(problems)))


def record_failure(source: FeedSource, error: FeedError, is_under_way: bool) -> None:
    source.polled_at = now = timezone.now()
    source.failures += 1
    source.due_at = now + backoff(timedelta(minutes=source.interval_minutes), source.failures)
    record_error(source, error)
    # An archive that is coming in at the pace that its server sets goes on as soon as it may.
    if is_under_way and source.retry_at and source.retry_at > now:
        source.failures, source.due_at = 1, source.retry_at


def record_error(source: FeedSource, error: FeedError, about: str = "") -> None:
    """Records a source's latest error. Called alone, it doesn't count the poll as failed."""
    source.last_error_at = now = timezone.now()
    source.last_error = f"{about} {error}".strip().replace("\0", "")[:ERROR_LENGTH]
    if isinstance(error, StatusError) and (time := retry_time(error.retry_after, now)):
        source.retry_at = time
        source.due_at = max(source.due_at, time)


def save(source: FeedSource) -> None:
    """Saves only the fields that polls set, so that a user's edit or removal meanwhile stands."""
    state = {name: getattr(source, name) for name in FeedSource.SET_BY_POLLS}
    FeedSource.objects.filter(pk=source.pk).update(**state)
