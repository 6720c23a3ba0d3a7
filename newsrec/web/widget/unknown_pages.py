"""Passes on the unknown pages that the widget meets, by a thread, so that no request waits."""

import logging
import threading
from contextlib import suppress
from functools import cache
from queue import Full, Queue

from kombu.exceptions import OperationalError
from redis import RedisError

from newsrec.base.config import config
from newsrec.models import ApiKey
from newsrec.sources.web_pages import unknown_pages

MOST_WAITING = 200

logger = logging.getLogger(__name__)


def note(key: ApiKey, urls: list[str]) -> None:
    if config().widget_adds_pages:
        with suppress(Full):  # the page's next visitor brings it again
            waiting().put_nowait((key, urls))


@cache
def waiting() -> Queue[tuple[ApiKey, list[str]]]:
    """Returns this process's queue, and the first time starts the thread that empties it."""
    queue: Queue[tuple[ApiKey, list[str]]] = Queue(MOST_WAITING)
    threading.Thread(target=_pass_on, args=(queue,), name="unknown pages", daemon=True).start()
    return queue


def _pass_on(queue: Queue[tuple[ApiKey, list[str]]]) -> None:
    while True:
        key, urls = queue.get()
        try:
            with suppress(RedisError, OperationalError):
                unknown_pages.offer(key.pk, key.origins, urls, key.editions)
        except Exception:
            logger.exception("An unknown page couldn't be queued")
        finally:
            queue.task_done()
