"""A signal is an event together with what its reader's history says about it.

Counters need nothing else, so a process that has never seen the reader can count it.
"""

import numpy as np

EARLIER_READS = 20
SERVED = 255  # in place of an event type: the article was on a page that we served

# A step in the subscription funnel. Levels are those of `newsrec_core.engagement`.
STEP = np.dtype(
    [
        ("last_time", "<i8"),  # of the reader's step before this one
        ("last_weight", "<f4"),  # 0 if there was none
        ("last_level", "u1"),
        ("last_locked", "?"),
        ("level", "u1"),
        ("counts", "?"),  # whether the event is a step at all
    ]
)
SIGNAL = np.dtype(
    [
        ("time", "<i8"),
        ("article", "<i4"),
        ("earlier", "<i4", EARLIER_READS),  # the reads before this one, latest first
        ("category", "<u4"),  # the article's; see `event.context_code`
        ("device", "<u4"),
        ("region", "<u4"),
        ("weight", "<f4"),  # see `event.WEIGHT_TO_EXCEED`
        ("dwell", "<u2"),  # the reader's longest dwell time on the article, with this event
        ("earlier_dwell", "<u2"),  # and before it
        # Of the reader's last few timed reads before it. See `reading_times.LENGTHS`.
        ("lengths_before", "<i4"),
        ("timed_before", "u1"),
        ("family", "u1"),  # see `event.FAMILY`
        ("change", "i1"),  # in the number of readers who did this: 1, 0 for a repeat, or -1
        ("stage", "u1"),
        ("position", "u1"),
        ("seen_among", "u1"),  # for an impression: how many its reader had at that instant
        ("from_browser", "?"),
        ("returns", "?"),  # an earlier reader's first read since a live article was updated
        ("locked", "?"),  # the article is behind the paywall, and its reader came without paying
        ("step", STEP),
    ]
)
