"""Sends fan-out to Celery, partitioned by the reader that it is for.

Each partition has two queues, with a worker each. What is for a few readers goes on `quick`, and so
never waits for what is for very many, which goes on `wide`, a chunk at a time.
"""

from collections import defaultdict
from collections.abc import Collection

from newsrec.base.config import config
from newsrec.base.parts import in_parts
from newsrec.notifications.push.candidates import NotificationEvent
from newsrec.scheduling.queues import app, push_queue

CHUNK = 1000  # readers in a task
QUICK_READERS = 2000  # the most that one event may put on `quick`


def to_readers(event: NotificationEvent, readers: Collection[int]) -> None:
    wide, by_partition = len(readers) > QUICK_READERS, defaultdict(list)
    for reader in sorted(readers):
        by_partition[reader % config().push_partitions].append(reader)
    for partition, theirs in by_partition.items():
        for part in in_parts(theirs, CHUNK):
            send("notify", partition, wide, event, part, wide)


def to_followers(event: NotificationEvent, account: int | None, after: int = 0) -> None:
    """Queues sweeps of an account's followers, or with None of every reader in the graph."""
    count = config().push_partitions
    for partition in range(count):
        send("sweep", partition, True, event, account, partition, count, after)


def send(task: str, partition: int, wide: bool, *arguments: object) -> None:
    app.send_task(f"newsrec.tasks.{task}", arguments, queue=push_queue(partition, wide))
