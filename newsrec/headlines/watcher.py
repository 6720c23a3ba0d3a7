"""Follows the log for the running tests, and ends those whose time has come.

It is a thread of the stream process, so that it waits behind no job.
"""

from math import inf
from time import monotonic

from django.db.models.functions import Greatest

from newsrec.audit.entries import Actor
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.headlines import assignments, counting, lifecycle, sightings
from newsrec.headlines.lifecycle import Ending
from newsrec.models import AuditEntry, HeadlineCount, HeadlineReader, HeadlineTest
from newsrec.storage import articles, exposure_queue, sql
from newsrec.storage.log import erasures, events, exposures
from newsrec.storage.mongo import Document
from newsrec.storage.signal_feed import LogMark
from newsrec_core.time import SECOND

PAUSE_SECONDS = 2
EVENTS_AT_ONCE = 100_000
PAGES_AT_ONCE = 5000
DELETED_AT_ONCE = 5000

ITSELF = Actor("the headline test", AuditEntry.Via.JOB)


class HeadlineWatcher:
    def __init__(self) -> None:
        self._due = -inf

    def step(self) -> bool:
        """Does a round if one is due, and returns whether there is more to do at once."""
        if monotonic() < self._due:
            return False
        has_more = _round(clock.now())
        self._due = -inf if has_more else monotonic() + PAUSE_SECONDS
        return has_more


def catch_up() -> None:
    """Does here and now all that the watcher has left to do."""
    while _round(clock.now()):
        pass


def _round(now: int) -> bool:
    counts = list(HeadlineCount.objects.select_related("test"))
    has_more = any(_clear(count) for count in counts if count.test.ended_at is not None)
    if not (running := [count for count in counts if count.test.ended_at is None]):
        return has_more
    found = {each["number"]: each for each in articles.by_number(c.test.article for c in running)}
    # A restored backup may have a test whose article came just after the articles were saved.
    running = [count for count in running if count.test.article in found]
    documents = {count.pk: _followed(count.test, found[count.test.article]) for count in running}
    running = [count for count in running if count.test.ended_at is None]
    for count in running:
        if not assignments.is_whole(count.test.pk):
            _restore_assignments(count, now)
    if running and _count(running, now):
        return True
    for count in running:
        _end_if_due(count, documents[count.pk], now)
    return has_more


def _followed(test: HeadlineTest, document: Document) -> Document:
    """Returns a test's article. If that was joined into a twin, the test goes with it or ends."""
    if "joined_to" in document:
        document = articles.standing_for(test.article) or document
        is_taken = HeadlineTest.objects.filter(article=document["number"], ended_at=None).exists()
        if is_taken or not lifecycle.is_current(test, document):
            lifecycle.end(ITSELF, test, document, Ending.JOINED)
        else:
            test.article = document["number"]
            test.save(update_fields=["article"])
    return document


def _restore_assignments(count: HeadlineCount, now: int) -> None:
    """Gives Redis back the variant of each reader who has been counted."""
    variants = dict(HeadlineReader.objects.filter(count=count).values_list("reader_id", "variant"))
    assignments.restore(count.test.pk, variants)
    for reader_id in erasures.gone_since(variants, now):  # while they were being written
        assignments.forget_reader(reader_id, [count.test.pk])


def _count(counts: list[HeadlineCount], now: int) -> bool:
    """Counts the next stretch of the log, and returns whether there is more."""
    last_event = events.last_sequence()
    exposure_queue.drain()  # only now, so that no event is counted without its page
    end = LogMark(last_event, exposures.last_sequence())
    after = LogMark(min(c.events for c in counts), min(c.exposures for c in counts))
    until = LogMark(
        min(end.events, after.events + EVENTS_AT_ONCE),
        min(end.exposures, after.exposures + PAGES_AT_ONCE),
    )
    if after.covers(until):
        return False
    found = sightings.between(after, until, {c.test.article: c.test.pk for c in counts})
    for count in counts:
        if sighted := found.get(count.test.pk):
            marks = max(count.events, until.events), max(count.exposures, until.exposures)
            counting.add(count, sighted, LogMark(*marks), now)
    quiet = HeadlineCount.objects.filter(pk__in=[c.pk for c in counts if c.test.pk not in found])
    quiet.update(**{name: Greatest(name, mark) for name, mark in until._asdict().items()})
    return until != end


def _end_if_due(count: HeadlineCount, document: Document, now: int) -> None:
    test = count.test
    # The result must stand for a minute, in which the last reads' dwell times may overturn it.
    long_enough = now - config().minute_seconds * SECOND
    if lifecycle.is_off_the_lists(document):
        lifecycle.end(ITSELF, test, document, Ending.WITHDRAWN)
    elif not lifecycle.is_current(test, document):
        lifecycle.end(ITSELF, test, document, Ending.EDITED)
    elif count.settled_at is not None and count.settled_at <= long_enough:
        lifecycle.end(ITSELF, test, document, Ending.SETTLED, count.leader)
    elif now >= lifecycle.deadline(test, document):
        lifecycle.end(ITSELF, test, document, Ending.TIMED_OUT, count.leader)


def _clear(count: HeadlineCount) -> bool:
    """Deletes some of what an ended test held on readers, and returns whether there is more."""
    rows = HeadlineReader.objects.filter(count=count)
    with sql.transacting():
        deleted, _ = rows.filter(pk__in=rows.values("pk")[:DELETED_AT_ONCE]).delete()
    if deleted < DELETED_AT_ONCE:
        assignments.forget_test(count.test.pk)
        count.delete()
    return deleted == DELETED_AT_ONCE
