"""Follows the log, and adds each batch of it to the roll-ups exactly once."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from time import monotonic

import polars as pl

from newsrec.models.rollups import SiteHour
from newsrec.reports import (
    adding,
    backfill,
    conversions,
    credit,
    days,
    marks,
    report_sums,
    sums,
    visitors,
)
from newsrec.reports.reads import dwell_gains
from newsrec.storage import exposure_queue
from newsrec.storage.log import events, exposures, stretches
from newsrec.storage.signal_feed import LogMark
from newsrec_core.time import MINUTE

TURN_SECONDS = 50
EVENTS_AT_ONCE = 50_000
PAGES_AT_ONCE = 5000
# A write costs as much as its days are large, and a large site's day is many batches.
BATCHES_A_WRITE = 10
BEHIND_AFTER = 3 * MINUTE


def catch_up(time: int) -> str:
    """Sums up what the log has gained, for at most about `TURN_SECONDS`."""
    deadline, before = monotonic() + TURN_SECONDS, mark()
    last_event = events.last_sequence()
    exposure_queue.drain()  # so that no read is counted before the page that led to it is there
    until = LogMark(last_event, exposures.last_sequence())
    while (more := step(until) | visitors.add_next(time)) and monotonic() < deadline:
        pass
    conversions.follow_merges(time)
    after = mark()
    done = (
        f"{after.events - before.events:,} events and {after.exposures - before.exposures:,} pages"
    )
    if not backfill.is_done():
        return f"{done} summed up, with more to do: reports are being filled from the older log"
    return f"{done} summed up, with more to do" if more else f"{done} summed up"


def mark() -> LogMark:
    stored = marks.current()
    return LogMark(stored.events, stored.exposures)


def is_behind(now: int) -> bool:
    """Returns whether charts would mislead: events have waited long, or none is summed up yet."""
    stored = marks.current()
    summed = min(stored.events, stored.dwells)
    waiting_since = stretches.arrival_after(summed)
    return waiting_since is not None and (not summed or now - waiting_since > BEHIND_AFTER)


def step(until: LogMark) -> bool:
    """Adds the next few batches, and returns False if there was nothing to add."""
    added = _add_counts(until) | _add_dwell(until.events)
    return added | backfill.step(EVENTS_AT_ONCE, PAGES_AT_ONCE)


def _add_dwell(until: int) -> bool:
    """Adds the next dwell times. They have their own mark, and from 0 are summed anew."""
    stored = marks.current()
    reached, hours, reported = stored.dwells, [], []
    for _ in range(BATCHES_A_WRITE):
        after = reached
        reached = max(after, min(stretches.last_of_next(after, EVENTS_AT_ONCE), until))
        if reached == after:
            break
        gains = dwell_gains(stretches.reads_touched(after, reached), after)
        hours.append(sums.of_dwell(gains))
        reported.append(report_sums.of_dwell(gains))
    if not reported:
        return False
    rows, changed_days = adding.merged(SiteHour, hours), days.merged(*reported)
    with marks.moving(stored, dwells=reached) as is_ours:
        if is_ours:
            if not stored.dwells:
                SiteHour.objects.update(dwells=0, dwell_seconds=0)
            adding.add(SiteHour, rows)
            days.save(changed_days)
    return True


def _add_counts(until: LogMark) -> bool:
    stored = marks.current()
    reached = LogMark(stored.events, stored.exposures)
    frames, reported = defaultdict(list), list[pl.DataFrame]()
    for acts, pages in islice(_batches(reached, until), BATCHES_A_WRITE):
        clicks = credit.clicked_servings(acts)
        for model, frame in chain(sums.of_pages(pages), sums.of_acts(acts, clicks)):
            frames[model].append(frame)
        reported += report_sums.of_pages(pages), report_sums.of_acts(acts, clicks)
        conversions.follow(acts)
        reached = stretches.end_of(acts, pages, reached)
    if not reported:
        return False
    rows = {model: adding.merged(model, parts) for model, parts in frames.items()}
    changed_days = days.merged(*reported)
    with marks.moving(stored, **reached._asdict()) as is_ours:
        if is_ours:
            for model, changed in rows.items():
                adding.add(model, changed)
            days.save(changed_days)
    return True


def _batches(after: LogMark, until: LogMark) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Yields the events and the pages between two marks, a batch at a time."""
    while not after.covers(until):
        acts = stretches.acts_after(after.events, EVENTS_AT_ONCE)
        acts = acts.filter(pl.col("sequence") <= until.events)
        pages = stretches.pages_after(after.exposures, PAGES_AT_ONCE)
        pages = pages.filter(pl.col("sequence") <= until.exposures)
        if acts.is_empty() and pages.is_empty():
            return
        yield acts, pages
        after = stretches.end_of(acts, pages, after)
