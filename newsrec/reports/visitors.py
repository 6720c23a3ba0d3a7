"""Brings the reads of visitors who gave no consent into the reports.

The log has them as totals that grow for five minutes, so each is summed up only once it is final.
"""

import polars as pl

from newsrec.reports import days, marks
from newsrec.reports.spans import Span
from newsrec.storage.log import visitor_reads
from newsrec_core.time import DAY, MINUTE

AT_ONCE = DAY


def add_next(now: int) -> bool:
    """Adds the next totals that are final, and returns False if there were none."""
    stored, final = marks.current(), visitor_reads.period_of(now - MINUTE)
    if (first := visitor_reads.first_since(stored.visitors)) is None or first >= final:
        return False
    reached = min(first + AT_ONCE, final)
    reported = days.merged(days.as_sums(visitor_reads.between(first, reached)))
    with marks.moving(stored, visitors=reached) as is_ours:
        if is_ours:
            days.save(reported)
    return True


def latest(span: Span, now: int) -> pl.DataFrame:
    """Returns the sums of the span's totals that are too new to have been added."""
    start = max(span.start, marks.current().visitors, now - AT_ONCE)
    return days.as_sums(visitor_reads.between(start, span.end))
