"""Works out dwell times: a hit lasts until the next hit of its visit."""

import polars as pl

from newsrec.files.columns import EVENTS
from newsrec_core.time import SECOND


def reads(hits: pl.DataFrame, last_seconds: float) -> pl.DataFrame:
    """Returns read events for the hits with an `article_id`. Any hit ends the one before it."""
    visit, time = ("client_id", "visit"), pl.col("time")
    timed = (
        hits.lazy()
        .unique([*visit, "time", "page"], maintain_order=True)
        .sort(*visit, "time", maintain_order=True)
        .with_columns(
            seconds=((time.shift(-1) - time) / SECOND).over(visit).fill_null(last_seconds)
        )
    )
    return (
        timed.drop_nulls("article_id")
        .group_by("article_id", "time", reader_id="client_id")  # which is an event's identity
        .agg(dwell_seconds=pl.sum("seconds").clip(0, EVENTS["dwell_seconds"].high))
        .with_columns(type=pl.lit("read"))
        .sort("time", "reader_id", "article_id")
        .collect()
    )
