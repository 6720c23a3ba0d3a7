"""Does in the test's process what the watcher, Celery's workers and delivery would."""

from newsrec.base.config import config
from newsrec.notifications.push import tasks
from newsrec.notifications.push.delivery import Deliverer
from newsrec.notifications.push.watcher import Watcher
from newsrec.scheduling.queues import app, push_queue


def watch():
    watcher = Watcher()
    while watcher.step():
        pass


def work(wide_queues=(False, True)):
    """Runs what is on the real queues. Returns each task's queue, name and arguments."""
    partitions, done, before = range(config().push_partitions), [], None
    with app.pool.acquire(block=True) as broker:
        while before != len(done):
            before = len(done)
            for queue in (
                push_queue(n, wide) for wide in wide_queues for n in reversed(partitions)
            ):
                while message := broker.default_channel.basic_get(queue, no_ack=True):
                    name, arguments = message.headers["task"].split(".")[-1], message.payload[0]
                    getattr(tasks, name).run(*arguments)
                    done.append((queue, name, arguments))
    return done


def settle():
    watch()
    return work()


def deliver():
    deliverer = Deliverer()
    while deliverer.step():
        pass


def inbox(site, reader="a"):
    """Oldest first: what each is about, and its context."""
    settle()
    items = site.page(reader, "notifications")["items"]
    return [(item["article_id"] or item["reader_id"], item["context"]) for item in items[::-1]]


def like(site, article, *readers):
    site.send(*((reader, article, "like") for reader in readers))
    settle()
