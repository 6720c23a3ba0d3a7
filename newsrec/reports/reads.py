"""Tells one read from the next, where a read may be sent again with its seconds so far."""

import polars as pl

from newsrec_core.event import EventType
from newsrec_core.time import HOUR, SECOND

LONGEST_DWELL_SECONDS = 1800  # a longer one is a tab that was left open
REPEATED_WITHIN = HOUR  # of a read's last report, for the next to be of the same read

_PAIR = ("reader_id", "article")
_TIME, _SECONDS, _PAGE = pl.col("time"), pl.col("dwell_seconds"), pl.col("request_id")


def reads_in(events: pl.DataFrame) -> pl.DataFrame:
    """Returns a row for each read: `reader_id`, `article`, `time`, `request_id`, `dwell_seconds`.

    The seconds are the most that its events gave, or null if none gave any. An event repeats the
    read before it if it has the same time. So does one with seconds that comes soon after, if the
    read was first sent without any, or has the same request id, can't have ended yet, or grew by
    just the time that has passed. Hits from analytics are none of these, so each is its own read.
    """
    gap = _TIME - _TIME.shift()
    is_same_pair = pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in _PAIR)
    is_other_page = (_PAGE.shift() != _PAGE).fill_null(False)
    is_apart = (gap > REPEATED_WITHIN) | _SECONDS.is_null() | is_other_page
    opens = (~is_same_pair | ((gap > 0) & is_apart)).fill_null(True)
    repeats = (
        pl.when("opens").then(_SECONDS.is_null()).forward_fill()
        | (_PAGE.shift() == _PAGE).fill_null(False)
        | (gap == 0)
        | (gap < (_SECONDS.shift() - 1) * SECOND)  # seconds may have been rounded up
        | ((gap - _SECONDS.diff() * SECOND).abs() <= SECOND)
    )
    return (
        events.lazy()
        .filter(pl.col("type") == EventType.READ.value)
        .sort(*_PAIR, "time", "dwell_seconds", "request_id")
        .with_columns(opens=opens)
        .group_by(read=(pl.col("opens") | ~repeats.fill_null(False)).cum_sum())
        .agg(pl.first(*_PAIR, "time"), _PAGE.max(), _SECONDS.max())
        .drop("read")
        .collect()
    )


def timed_reads_in(events: pl.DataFrame) -> pl.DataFrame:
    """Returns the reads that say how long they took, capped at `LONGEST_DWELL_SECONDS`."""
    timed = reads_in(events).drop_nulls("dwell_seconds")
    return timed.with_columns(_SECONDS.clip(upper_bound=LONGEST_DWELL_SECONDS))


def dwell_gains(events: pl.DataFrame, summed: int) -> pl.DataFrame:
    """Returns what each read gains in `timed_reads` and `reading_seconds` after that sequence.

    A later event may lengthen a read that is counted already, so each is taken out and put in anew.
    """
    earlier = timed_reads_in(events.filter(pl.col("sequence") <= summed))
    signed = (timed_reads_in(events).with_columns(sign=1), earlier.with_columns(sign=-1))
    by_read = pl.concat(signed).group_by(*_PAIR, "time", "request_id")
    gains = by_read.agg(timed_reads=pl.sum("sign"), reading_seconds=_SECONDS.dot("sign"))
    gains = gains.remove(timed_reads=0, reading_seconds=0)
    return gains.cast({"article": pl.Int64})
