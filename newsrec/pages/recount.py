"""Counts the log again, when an article that has been counted becomes sponsored or stops being.

Factors and audiences can't give back what one article taught them, so the counters are made anew.
"""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from newsrec.pages import log_signals
from newsrec.pages.article_facts import ArticleFacts
from newsrec.storage.log import events, exposures
from newsrec.storage.signal_feed import LogMark
from newsrec_core.arrays import Numbers
from newsrec_core.counters import Counters

# Few enough that live events, which take turns with a recount, are hardly held up.
EVENTS_AT_ONCE = 20_000
PAGES_AT_ONCE = 2000


def is_needed(counters: Counters, counted_as: Numbers, sponsored: Numbers) -> bool:
    """Returns whether the counters hold an article that has become sponsored, or stopped being."""
    return bool(len(counters.counted(np.setxor1d(counted_as, sponsored))))


@dataclass
class Recount:
    sponsored: Numbers
    counters: Counters = field(default_factory=Counters)
    mark: LogMark = field(default_factory=LogMark)

    def step(self, until: LogMark, facts: ArticleFacts) -> bool:
        """Counts the next stretch of the log, and returns whether that was the last to `until`."""
        rows = events.after(self.mark.events, EVENTS_AT_ONCE)
        rows = rows.filter(pl.col("sequence") <= until.events)
        following = exposures.after(self.mark.exposures, PAGES_AT_ONCE)
        pages = [(sequence, page) for sequence, page in following if sequence <= until.exposures]
        delta = log_signals.delta_of(self.mark, rows, pages, self.sponsored, facts)
        self.counters.add(delta.signals)
        self.mark = delta.mark
        return len(rows) < EVENTS_AT_ONCE and len(pages) < PAGES_AT_ONCE
