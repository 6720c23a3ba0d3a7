"""A signal is an event together with what its reader's history says about it.

Counters need nothing else, so a process that has never seen the reader can count it.
"""

import numpy as np

EARLIER_READS = 20
SERVED = 255  # in place of an event type: the article was on a page that we served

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
        ("family", "u1"),  # see `event.FAMILY`
        ("change", "i1"),  # in the number of readers who did this: 1, 0 for a repeat, or -1
        ("stage", "u1"),
        ("position", "u1"),
        ("seen_among", "u1"),  # for an impression: how many its reader had at that instant
        ("from_browser", "?"),
        ("returns", "?"),  # an earlier reader's first read since a live article was updated
    ]
)
