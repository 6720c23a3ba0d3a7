"""The stream process: tails the log, and applies it to readers' states and the counters."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from newsrec.base import clock
from newsrec.pages import article_facts, log_signals, redis_recovery
from newsrec.pages.counter_subscriber import CounterSubscriber
from newsrec.pages.recount import Recount, is_needed
from newsrec.social import endorsements
from newsrec.storage import exposure_queue, leased_loop, redis, shard_marks, signal_feed
from newsrec.storage.activity import activity
from newsrec.storage.lease import STREAM, Lease
from newsrec.storage.log import events, exposures
from newsrec.storage.log.stretches import end_of_log
from newsrec.storage.signal_feed import Delta, LogMark
from newsrec_core.arrays import Numbers
from newsrec_core.signal import SIGNAL
from newsrec_core.time import DAY

PAUSE_SECONDS = 0.1
RECOVERY_SECONDS = 10  # between two looks for lists that Redis has lost
MARKING_SECONDS = 1
EVENTS_AT_ONCE = 400_000
PAGES_AT_ONCE = 20_000
SIGNALS_A_CHECKPOINT = 200_000  # at the least
DELTA_OVERHEAD = 20  # what replaying one more delta costs a process that starts, in signals


class StreamProcessor:
    def __init__(self) -> None:
        self._subscriber = CounterSubscriber()
        self._facts = article_facts.ArticleFacts()
        self._until_checkpoint = 0  # in signals; unknown, so the first step writes one
        self._marked_at = -math.inf
        self._refused: LogMark | None = None
        self._recount: Recount | None = None
        if signal_feed.head() == LogMark():  # as after an upgrade that changed Redis's format
            redis.forget_earlier_formats()

    def step(self) -> bool:
        """Applies the next stretch of the log, and returns whether there was one."""
        self._subscriber.catch_up()
        if time.monotonic() > self._marked_at + MARKING_SECONDS:
            self.mark_shards()
            self._sponsored()  # an article's kind may change while no event comes
        if delta := self._applied():
            self._pass_on(delta)
        if recount := self._recount:
            self._step_recount(recount)
        return bool(delta or recount)

    def mark_shards(self) -> None:
        shard_marks.save(self._subscriber.mark)
        self._marked_at = time.monotonic()

    def _pass_on(self, delta: Delta) -> None:
        is_small = len(delta.signals) < SIGNALS_A_CHECKPOINT
        # A large one goes straight into a checkpoint, which had better cover as much as it may.
        while not is_small and self._until_checkpoint > 0 and (more := self._applied()):
            delta = more._replace(after=delta.after)
        self._publish(delta, is_small)

    def _applied(self) -> Delta | None:
        after = self._subscriber.mark
        rows = events.after(after.events, EVENTS_AT_ONCE)
        # Only now, so that no event is counted without its page, or its article's kind.
        exposure_queue.drain()
        pages = exposures.after(after.exposures, PAGES_AT_ONCE)
        if not len(rows) and not pages:
            return None
        delta = log_signals.delta_of(after, rows, pages, self._sponsored(), self._facts)
        self._subscriber.apply(delta)
        self._until_checkpoint -= len(delta.signals) + DELTA_OVERHEAD
        return delta

    def _sponsored(self) -> Numbers:
        """Returns the articles to count as sponsored. Some changes must wait for a recount."""
        counted_as, recount = signal_feed.sponsored(), self._recount
        sponsored = self._facts.refresh(otherwise=recount.sponsored if recount else counted_as)
        if np.array_equal(sponsored, counted_as):
            self._recount = None
        elif not is_needed(self._subscriber.counters, counted_as, sponsored):
            self._recount = None
            _adopt(sponsored, recounted=False)
            return sponsored
        elif recount and not is_needed(recount.counters, recount.sponsored, sponsored):
            recount.sponsored = sponsored
        else:
            self._recount = Recount(sponsored)
        return counted_as

    def _step_recount(self, recount: Recount) -> None:
        """Moves a recount on. Pages keep the old counters until it has caught up with them."""
        if recount.step(until=(mark := self._subscriber.mark), facts=self._facts):
            self._recount, self._subscriber.counters = None, recount.counters
            if self._publish(Delta(mark, mark, np.zeros(0, SIGNAL)), is_small=False):
                _adopt(recount.sponsored, recounted=True)

    def _publish(self, delta: Delta, is_small: bool) -> bool:
        """Publishes a delta, and returns False if that was refused."""
        checkpoint = None
        if self._until_checkpoint <= 0 or not is_small:
            checkpoint = self._subscriber.counters
            checkpoint.recent_reads.forget_stale(clock.now() - DAY)
        if not signal_feed.publish(delta, checkpoint, with_signals=is_small):
            # Refused twice at one mark: no other process is ahead, so Redis has evicted a key.
            if delta.after == self._refused:
                signal_feed.clear()
            self._subscriber, self._recount = CounterSubscriber(), None
            self._refused, self._until_checkpoint = delta.after, 0
            return False
        if checkpoint:
            # So that the cost of checkpoints grows with the signals, and not with the site too.
            half = signal_feed.checkpoint_bytes() // 2 // SIGNAL.itemsize
            self._until_checkpoint = max(SIGNALS_A_CHECKPOINT, half)
        return True


def run(stop: threading.Event) -> None:
    """Drains exposures and applies the log until told to stop. One process at a time does so."""
    leased_loop.run("stream", STREAM, partial(_apply_while_leased, stop), stop, PAUSE_SECONDS)
    exposure_queue.drain()


def settle(report: Callable[[float], None] = lambda share: None) -> None:
    """Waits until the whole log has been applied, and applies it here if no other process does."""
    exposure_queue.drain()
    activity.announce()
    start, goal = signal_feed.head(), end_of_log()

    def behind() -> bool:
        head = signal_feed.head()
        report(min(1, (head.events - start.events) / max(1, goal.events - start.events)))
        if not head.covers(goal) and not head.covers(end_of_log()):  # erasure may shorten it
            return True
        counted_as = signal_feed.sponsored()
        return not np.array_equal(article_facts.sponsored(counted_as), counted_as)

    while behind():
        with Lease(STREAM).taken(wait=False) as mine:
            if mine:
                redis_recovery.invalidate_latest_readers()
                processor = StreamProcessor()
                while behind():
                    processor.step()
                processor.mark_shards()
        time.sleep(0 if mine else PAUSE_SECONDS)


def _apply_while_leased(stop: threading.Event, lease: Lease) -> None:
    redis_recovery.invalidate_latest_readers()  # a failover may have ended the last stream
    processor, looked_at = StreamProcessor(), -math.inf
    while lease.is_mine() and not stop.wait(PAUSE_SECONDS):
        if time.monotonic() > looked_at + RECOVERY_SECONDS:
            redis_recovery.remake_lists()
            looked_at = time.monotonic()
        if processor.step():
            activity.note()
        activity.wait(RECOVERY_SECONDS)
    if stop.is_set():
        processor.mark_shards()


def _adopt(sponsored: Numbers, *, recounted: bool) -> None:
    """Records which articles the counters now take to be sponsored."""
    endorsements.forget(np.setdiff1d(sponsored, signal_feed.sponsored()).tolist())
    signal_feed.set_sponsored(sponsored, recounted=recounted)
