"""Fills the reports from the part of the log that an earlier version summed up, newest first.

No sum depends on the order of the batches, and the other roll-ups have these already.
"""

from collections.abc import Callable

import polars as pl
from sqlalchemy import Table

from newsrec.reports import credit, days, marks, report_sums
from newsrec.reports.reads import dwell_gains
from newsrec.storage.log import stretches
from newsrec.storage.log.tables import events, exposures


def is_done() -> bool:
    mark = marks.current()
    return not (mark.unreported_events or mark.unreported_exposures or mark.unreported_dwells)


def step(events_at_once: int, pages_at_once: int) -> bool:
    """Adds the next batch, and returns False if there was nothing to add."""

    def of_pages(after: int, until: int) -> pl.DataFrame:
        pages = stretches.pages_after(after, pages_at_once)
        return report_sums.of_pages(pages.filter(pl.col("sequence") <= until))

    def of_acts(after: int, until: int) -> pl.DataFrame:
        acts = stretches.acts_after(after, events_at_once).filter(pl.col("sequence") <= until)
        return report_sums.of_acts(acts, credit.clicked_servings(acts))

    def of_dwell(after: int, until: int) -> pl.DataFrame:
        return report_sums.of_dwell(dwell_gains(stretches.reads_touched(after, until), after))

    return (
        _add("unreported_exposures", exposures, pages_at_once, of_pages)
        | _add("unreported_events", events, events_at_once, of_acts)
        | _add("unreported_dwells", events, events_at_once, of_dwell)
    )


def _add(mark: str, table: Table, count: int, sums_of: Callable[[int, int], pl.DataFrame]) -> bool:
    stored = marks.current()
    if not (until := getattr(stored, mark)):
        return False
    after = stretches.before_last(table, until, count)
    reported = days.merged(sums_of(after, until))
    with marks.moving(stored, **{mark: after}) as is_ours:
        if is_ours:
            days.save(reported)
    return True
