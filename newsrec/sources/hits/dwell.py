"""Works out dwell times: a hit lasts until the next of its visit, and the last as GA4 measured."""

import polars as pl

from newsrec.files.columns import EVENTS
from newsrec_core.time import SECOND

_VISIT = ("client_id", "visit")


def reads(rows: pl.DataFrame, last_seconds: float) -> pl.DataFrame:
    """Returns read events for the hits with an `article_id`. Any hit ends the one before it.

    A row whose `is_hit` is false is another event of GA4's, which only tells of engagement.
    """
    time = pl.col("time")
    hits = (
        rows.lazy()
        .filter("is_hit")
        .unique([*_VISIT, "time", "page"], maintain_order=True)
        .sort(*_VISIT, "time", maintain_order=True)
        .with_columns(
            until_next=(time.shift(-1) - time).over(_VISIT),
            is_first=pl.struct(_VISIT).is_first_distinct(),
        )
        .drop_nulls("article_id")
    )
    is_last = pl.col("until_next").is_null()
    later = _engagement_since(hits.filter(is_last), rows.lazy().remove("is_hit"))
    seconds = (pl.coalesce("until_next", _engaged()) / SECOND).fill_null(last_seconds)
    return (
        hits.join(later, on=_VISIT, how="left")
        .group_by("article_id", "time", reader_id="client_id")  # which is an event's identity
        .agg(dwell_seconds=seconds.sum().clip(0, EVENTS["dwell_seconds"].high))
        .with_columns(type=pl.lit("read"))
        .sort("time", "reader_id", "article_id")
        .collect()
    )


def _engagement_since(last_hits: pl.LazyFrame, others: pl.LazyFrame) -> pl.LazyFrame:
    """Returns, as `later`, the milliseconds that each visit reported on its last hit's article.

    Each event carries the time since the one before, so they add up. GA4's daily and intraday
    tables hold the same events, and those count once.
    """
    on = [*_VISIT, "article_id"]
    return (
        others.unique([*on, "time", "event_name", "engagement_time_msec"])
        .join(last_hits.select(*on, start="time"), on=on)
        .filter(pl.col("time") >= pl.col("start"))
        .group_by(_VISIT)
        .agg(later=pl.sum("engagement_time_msec"))
    )


def _engaged() -> pl.Expr:
    """Returns the milliseconds of engagement with a visit's last hit, or null if none is known."""
    own, later = pl.col("engagement_time_msec"), pl.col("later")
    # What a `page_view` carries was spent on the page before it, if there is one. If it is the
    # moment that its page took to load, and nothing follows, then the reading went unmeasured.
    is_own = pl.col("is_first") & (later.is_not_null() | (own >= SECOND))
    # A file without names of events has a row a hit, with the hit's total.
    counted = pl.when(is_own | pl.col("event_name").is_null()).then(own)
    return pl.coalesce(counted + later, counted, later)
