"""Measures the work that waits between a site's processes. Times are in milliseconds."""

from typing import NamedTuple

from django.db.models import Min

from newsrec.base.config import config
from newsrec.models import Delivery
from newsrec.scheduling.queues import BATCH, LIVE, app, push_queue
from newsrec.storage import exposure_queue, redis, signal_feed
from newsrec.storage.log import stretches


class Backlog(NamedTuple):
    length: int
    lag: int


def stream_lag(now: int) -> int:
    """Returns the age of the oldest event that the stream hasn't yet applied."""
    return _age(stretches.arrival_after(signal_feed.head().events), now)


def exposures(now: int) -> Backlog:
    """Returns the backlog of pages that have been served and aren't yet in the log."""
    with redis.client().pipeline(transaction=False) as pipeline:
        for key in map(exposure_queue.key, range(redis.SHARDS)):
            pipeline.xlen(key)
            pipeline.xrange(key, count=1)
        answers = pipeline.execute()
    # An entry's id starts with the time when it was added.
    times = [int(id.partition(b"-")[0]) for first in answers[1::2] for id, _ in first]
    return Backlog(sum(answers[::2]), _age(min(times, default=None), now))


def delivery_lag(now: int) -> int:
    return _age(Delivery.objects.aggregate(first=Min("due_at"))["first"], now)


def tasks() -> dict[str, int]:
    """Returns the length of each of Celery's queues."""
    partitions = range(config().push_partitions)
    queues = [LIVE, BATCH, *(push_queue(n, wide) for n in partitions for wide in (False, True))]
    with app.connection_for_read() as connection:
        connection.ensure_connection(max_retries=0)
        channel = connection.default_channel
        return {queue: channel.queue_declare(queue).message_count for queue in queues}  # type: ignore[attr-defined]


def _age(time: int | None, now: int) -> int:
    return 0 if time is None else max(0, now - time)
