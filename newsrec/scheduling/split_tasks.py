"""The Celery task that has a worker take parts of split runs, and its place in the queue.

Only one waits at a time, behind all other work. Whoever starts a part sends the next, so a run
reaches as many workers as are free without filling the queue.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from kombu.exceptions import OperationalError
from redis import RedisError

from newsrec.scheduling.queues import BATCH, app

TASK = "newsrec.tasks.take_parts"
LOWEST_PRIORITY = 9


class _Waiting(NamedTuple):
    for_parts: int
    others: int


def ask_for_a_worker() -> None:
    """Queues the task unless one is waiting. Without a broker, a run only takes longer."""
    with suppress(OperationalError, RedisError):
        if not _waiting().for_parts:
            app.send_task(TASK, queue=BATCH, priority=LOWEST_PRIORITY, retry=False)


def other_work_waits() -> bool:
    return _waiting().others > 0


def in_a_worker() -> bool:
    return app.current_worker_task is not None


def _waiting() -> _Waiting:
    with app.connection_for_read() as connection:
        connection.ensure_connection(max_retries=0)
        channel: Any = connection.default_channel
        # Kombu keeps a list for each priority, and the usual one has the queue's own name.
        others = channel.client.llen(BATCH)
        return _Waiting(max(0, channel.queue_declare(BATCH).message_count - others), others)
