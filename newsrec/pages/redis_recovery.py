"""Puts back what Redis has lost: all of it when emptied, and its last moments after a failover."""

import logging

from newsrec.base.parts import in_parts
from newsrec.models import JobRun
from newsrec.pages.jobs import HOT
from newsrec.scheduling import controls
from newsrec.storage import (
    exposure_queue,
    hot_list,
    profile_changes,
    reader_lists,
    reader_states,
    shard_marks,
    signal_feed,
)
from newsrec.storage.log import erasures, events, exposures
from newsrec_core.time import MINUTE, SECOND

MOST_EVENTS = 200_000
MOST_UNAPPLIED = 20_000
MOST_PAGES = 50_000

logger = logging.getLogger(__name__)


def invalidate_latest_readers() -> None:
    """Marks for a rebuild whoever acted, was served or changed since the shards' marks."""
    if (since := shard_marks.earliest()) is None:
        return
    # The stream will apply events past its mark anyway, but a page may come first.
    end = min(events.last_sequence(), signal_feed.head().events + MOST_UNAPPLIED)
    start = max(since.events, end - MOST_EVENTS)
    acted = events.after(start, end - start)["reader_id"] if start < end else ()
    start = max(since.exposures, exposures.last_sequence() - MOST_PAGES)
    served = (page.reader_id for _, page in exposures.after(start, MOST_PAGES))
    marked_at = shard_marks.earliest_time()
    _forget_those_erased(marked_at - MINUTE)  # an erasure may have waited that long for the log
    changed = profile_changes.readers_since(marked_at - SECOND, MOST_PAGES)
    suspect = list({*acted, *served, *changed})
    while suspect:
        states = reader_states.load(suspect)
        suspect = reader_states.save([each._replace(whole=False) for each in states if each.whole])


def _forget_those_erased(since: int) -> None:
    """Deletes erased readers' states. The log names them only by hash, so all are scanned."""
    if erasures.any_since(since):
        exposure_queue.drain()  # so that a reader who is back is rebuilt with all their servings
        for part in in_parts(reader_states.reader_ids()):
            for reader_id in erasures.gone_since(part, since):
                reader_states.delete(reader_id)


def remake_lists() -> None:
    """Rebuilds lost lists that are needed at once, or would be missing for over a minute."""
    if hot_list.version() is None:
        HOT.run_unless_running()
    for lists in reader_lists.BY_NAME.values():
        made = JobRun.objects.filter(job=lists.name, status=JobRun.Status.DONE)
        if made.exists() and lists.claim_if_lost():
            logger.info("Redis has lost the lists of the job %s, so it runs again", lists.name)
            controls.queue(lists.name)
