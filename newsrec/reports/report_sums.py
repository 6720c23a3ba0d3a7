"""Computes what a batch of the log adds to the reports, as rows for `days.merged`.

What happens to a serving counts at its page's time, so a period's clicks never exceed its servings.
"""

import polars as pl

from newsrec.reports import credit
from newsrec.reports.days import as_sums
from newsrec.storage.log import stretches
from newsrec_core.event import EventType


def of_pages(pages: pl.DataFrame) -> pl.DataFrame:
    return as_sums(stretches.servings_in(pages).with_columns(served=1))


def of_acts(acts: pl.DataFrame, clicks: pl.DataFrame) -> pl.DataFrame:
    """Returns the sums of these events, given their `clicked_servings`."""

    def firsts(kind: EventType) -> pl.DataFrame:
        return acts.filter("is_first", type=kind.value)

    seen = credit.seen_servings(acts)
    return as_sums(
        seen.with_columns(seen=1),
        credit.unmatched(firsts(EventType.IMPRESSION), seen).with_columns(seen=1),
        clicks.with_columns(clicks=1),
        credit.placed_by(firsts(EventType.READ), clicks).with_columns(reads=1),
        credit.placed(firsts(EventType.PAYWALL)).with_columns(paywalls=1),
    )


def of_dwell(gains: pl.DataFrame) -> pl.DataFrame:
    """Returns the sums of these `dwell_gains`."""
    return as_sums(credit.placed(gains))
