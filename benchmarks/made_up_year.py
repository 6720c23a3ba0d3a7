"""Runs inside a home, and gives its reports made-up days back to the usual end of retention."""

import polars as pl

from newsrec.base import clock
from newsrec.reports import days
from newsrec.storage.log import numbers
from newsrec_core.time import DAY, HOUR

DAYS = 400
NEW_ARTICLES_A_DAY = 250


def add() -> None:
    """Copies a real day's reads, and all that was served, to each day before the log's first."""
    now, articles = clock.now(), numbers.highest()
    start = now - now % DAY
    served = days.between([start - DAY, start + DAY]).filter(pl.col("served") > 0).collect()
    read = days.between(range(start - 3 * DAY, start - 2 * DAY + 1, HOUR)).collect()
    day = pl.concat([read, served])
    for back in range((start - (days.earliest() or start)) // DAY + 1, DAYS):
        hour = start - back * DAY + pl.col("hour") % DAY
        article = (pl.col("article") + back * NEW_ARTICLES_A_DAY) % articles + 1
        days.save(days.merged(day.with_columns(hour=hour, article=article)))
