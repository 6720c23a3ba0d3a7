"""Follows the log, and adds each batch of it to the roll-ups exactly once."""

from collections import defaultdict
from itertools import chain
from time import monotonic

import polars as pl
from django.db import transaction

from newsrec.models.rollups import RollupMark, SiteHour
from newsrec.reports import adding, sums
from newsrec.storage import exposure_queue
from newsrec.storage.log import events, exposures, stretches
from newsrec.storage.signal_feed import LogMark
from newsrec_core.time import MINUTE

TURN_SECONDS = 50
EVENTS_AT_ONCE = 50_000
PAGES_AT_ONCE = 5000
BEHIND_AFTER = 3 * MINUTE


def catch_up(time: int) -> str:
    """Sums up what the log has gained, for at most about `TURN_SECONDS`."""
    deadline, before = monotonic() + TURN_SECONDS, mark()
    last_event = events.last_sequence()
    exposure_queue.drain()  # so that no read is counted before the page that led to it is there
    until = LogMark(last_event, exposures.last_sequence())
    while (more := step(until)) and monotonic() < deadline:
        pass
    after = mark()
    done = (
        f"{after.events - before.events:,} events and {after.exposures - before.exposures:,} pages"
    )
    return f"{done} summed up, with more to do" if more else f"{done} summed up"


def mark() -> LogMark:
    return LogMark(*RollupMark.objects.values_list(*LogMark._fields).first() or ())


def is_behind(now: int) -> bool:
    """Returns whether charts would mislead: events have waited long, or none is summed up yet."""
    summed = min(mark().events, _dwell_mark())
    waiting_since = stretches.arrival_after(summed)
    return waiting_since is not None and (not summed or now - waiting_since > BEHIND_AFTER)


def step(until: LogMark) -> bool:
    """Adds the next batch, and returns False if there was nothing to add."""
    return _add_counts(until) | _add_dwell(until.events)


def _dwell_mark() -> int:
    return RollupMark.objects.values_list("dwells", flat=True).first() or 0


def _add_dwell(until: int) -> bool:
    """Adds the next batch's dwell times. They have their own mark, and from 0 are summed anew."""
    after = _dwell_mark()
    reached = min(stretches.last_of_next(after, EVENTS_AT_ONCE), until)
    if reached <= after:
        return False
    gains = sums.of_dwell(stretches.reads_touched(after, reached), after).sort("hour")
    RollupMark.objects.get_or_create(pk=1)
    with transaction.atomic():
        if RollupMark.objects.filter(dwells=after).update(dwells=reached):
            if not after:
                SiteHour.objects.update(dwells=0, dwell_seconds=0)
            adding.add(SiteHour, gains)
    return True


def _add_counts(until: LogMark) -> bool:
    after = mark()
    acts = stretches.acts_after(after.events, EVENTS_AT_ONCE)
    acts = acts.filter(pl.col("sequence") <= until.events)
    pages = stretches.pages_after(after.exposures, PAGES_AT_ONCE)
    pages = pages.filter(pl.col("sequence") <= until.exposures)
    if acts.is_empty() and pages.is_empty():
        return False
    frames = defaultdict(list)
    for model, frame in chain(sums.of_pages(pages), sums.of_acts(acts)):
        frames[model].append(frame)
    rows = {model: adding.merged(model, parts) for model, parts in frames.items()}
    reached = stretches.end_of(acts, pages, after)
    RollupMark.objects.get_or_create(pk=1)
    with transaction.atomic():
        # If the mark has moved, another process has added this batch.
        if RollupMark.objects.filter(**after._asdict()).update(**reached._asdict()):
            for model, changed in rows.items():
                adding.add(model, changed)
    return True
