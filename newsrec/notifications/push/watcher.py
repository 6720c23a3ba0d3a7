"""Watches the log, the articles and the clock for what calls for a notification."""

from math import inf
from time import monotonic

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.models import Held
from newsrec.notifications.push import queues, recovery, triggers
from newsrec.notifications.push.new_articles import ArticleWatcher
from newsrec.social import endorsements

ARTICLE_POLL_SECONDS = 0.5


class Watcher:
    def __init__(self) -> None:
        self._articles = ArticleWatcher()
        self._articles_due = self._release_due = -inf

    def step(self) -> bool:
        """Runs the checks that are due, and returns whether there may be more to do at once."""
        endorsements.catch_up()
        if monotonic() >= self._articles_due:
            self._articles_due = monotonic() + ARTICLE_POLL_SECONDS
            self._articles.look()
        if monotonic() >= self._release_due:
            self._release_due = monotonic() + config().minute_seconds
            _release_what_is_due()
            recovery.recover()
        return triggers.dispatch()


def _release_what_is_due() -> None:
    if Held.objects.filter(time__lte=clock.now()).exists():
        count = config().push_partitions
        for partition in range(count):
            queues.send("release", partition, True, partition, count)
