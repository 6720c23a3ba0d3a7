"""The stream process: tails the log, and applies it to readers' states and the counters."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from exposure.record import LAYOUT, Exposure
from exposure.served import position_of
from exposure.signals import event_signals, serving_signals
from newsrec.base import clock
from newsrec.base.browser_ids import is_a_browsers
from newsrec.crowd import old_acts
from newsrec.pages import readers, redis_recovery
from newsrec.pages.categories import category_codes
from newsrec.pages.counter_subscriber import CounterSubscriber
from newsrec.storage import exposure_queue, leased_loop, redis, shard_marks, signal_feed
from newsrec.storage.lease import STREAM, Lease
from newsrec.storage.log import events, exposures
from newsrec.storage.log.event_rows import as_events
from newsrec.storage.log.stretches import end_of_log
from newsrec.storage.signal_feed import Delta, LogMark
from newsrec_core.arrays import Records
from newsrec_core.event import EventType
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
        self._until_checkpoint = 0  # in signals; unknown, so the first step writes one
        self._marked_at = -math.inf
        self._refused: LogMark | None = None
        if signal_feed.head() == LogMark():  # as after an upgrade that changed Redis's format
            redis.forget_earlier_formats()

    def step(self) -> bool:
        """Applies the next stretch of the log, and returns whether there was one."""
        self._subscriber.catch_up()
        if time.monotonic() > self._marked_at + MARKING_SECONDS:
            self.mark_shards()
        if (delta := self._applied()) is None:
            return False
        is_small = len(delta.signals) < SIGNALS_A_CHECKPOINT
        # A large one goes straight into a checkpoint, which had better cover as much as it may.
        while not is_small and self._until_checkpoint > 0 and (more := self._applied()):
            delta = more._replace(after=delta.after)
        self._publish(delta, is_small)
        return True

    def mark_shards(self) -> None:
        shard_marks.save(self._subscriber.mark)
        self._marked_at = time.monotonic()

    def _applied(self) -> Delta | None:
        after = self._subscriber.mark
        rows = events.after(after.events, EVENTS_AT_ONCE)
        pages = exposures.after(after.exposures, PAGES_AT_ONCE)
        if not len(rows) and not pages:
            return None
        mark = LogMark(
            rows["sequence"][-1] if len(rows) else after.events,
            pages[-1][0] if pages else after.exposures,
        )
        signals = np.concatenate([_of_pages([page for _, page in pages]), _of_events(rows)])
        reads = signals["family"] == EventType.READ
        signals["category"][reads] = category_codes(signals["article"][reads])
        self._subscriber.apply(delta := Delta(after, mark, signals))
        self._until_checkpoint -= len(signals) + DELTA_OVERHEAD
        return delta

    def _publish(self, delta: Delta, is_small: bool) -> None:
        checkpoint = None
        if self._until_checkpoint <= 0 or not is_small:
            checkpoint = self._subscriber.counters
            checkpoint.recent_reads.forget_stale(clock.now() - DAY)
        if not signal_feed.publish(delta, checkpoint, with_signals=is_small):
            # Refused twice at one mark: no other process is ahead, so Redis has evicted a key.
            if delta.after == self._refused:
                signal_feed.clear()
            self._subscriber = CounterSubscriber()
            self._refused, self._until_checkpoint = delta.after, 0
        elif checkpoint:
            # So that the cost of checkpoints grows with the signals, and not with the site too.
            half = signal_feed.checkpoint_bytes() // 2 // SIGNAL.itemsize
            self._until_checkpoint = max(SIGNALS_A_CHECKPOINT, half)


def run(stop: threading.Event) -> None:
    """Drains exposures and applies the log until told to stop. One process at a time does so."""
    leased_loop.run("stream", STREAM, partial(_apply_while_leased, stop), stop, PAUSE_SECONDS)
    exposure_queue.drain()


def settle(report: Callable[[float], None] = lambda share: None) -> None:
    """Waits until the whole log has been applied, and applies it here if no other process does."""
    exposure_queue.drain()
    start, goal = signal_feed.head(), end_of_log()

    def behind() -> bool:
        head = signal_feed.head()
        report(min(1, (head.events - start.events) / max(1, goal.events - start.events)))
        return not head.covers(goal) and not head.covers(end_of_log())  # erasure may shorten it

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
        exposure_queue.drain()
        processor.step()
    if stop.is_set():
        processor.mark_shards()


def _of_pages(pages: list[Exposure]) -> Records:
    served = [
        (item[0], place, page.time, unsure)
        for page in pages
        for unsure in [page.page == LAYOUT or page.by_token or is_a_browsers(page.reader_id)]
        for place, item in enumerate(page.items, 1)
    ]
    return serving_signals(*np.array(served, np.int64).reshape(-1, 4).T)


def _of_events(rows: pl.DataFrame) -> Records:
    if not len(rows):
        return np.zeros(0, SIGNAL)
    batch = as_events(rows)
    owners, histories = readers.apply_events(rows, batch.readers)
    signals = event_signals(batch, old_acts.restored(histories, rows, batch.readers))
    # A read or an impression that doesn't say where it stood is placed by our own record.
    was_served = np.array([len(owner.served) > 0 for owner in owners])[batch.reader]
    unplaced = (signals["family"] <= EventType.READ) & rows["position"].is_null().to_numpy()
    for row in np.flatnonzero(was_served & unplaced):
        signal, served = signals[row], owners[batch.reader[row]].served
        signal["position"] = (
            position_of(served, signal["article"], signal["time"]) or signal["position"]
        )
    return signals
