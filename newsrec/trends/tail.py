"""The last days' reads, held in memory and kept up with the log. Readers are only hashes here."""

import polars as pl
from sqlalchemy import select

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.models import ReaderProfile
from newsrec.storage import sql
from newsrec.storage.log import events, visitor_reads
from newsrec.storage.log.database import frame_of
from newsrec.storage.log.tables import event_time
from newsrec.storage.log.tables import events as table
from newsrec_core.event import EventType

MOST_EVENTS = 1_000_000  # the latest so many, which bounds memory however long the log is
_AT_ONCE = 250_000
_TYPES = (EventType.READ, EventType.LIKE, EventType.COLLECT, EventType.SHARE)
_GIVEN = {
    "reader_id": pl.String,
    "article": pl.Int32,
    "region": pl.String,
    "network": pl.Int32,
    "time": pl.Int64,
}


class Tail:
    def __init__(self) -> None:
        self.reads = self._logged = self._counted = _held(pl.DataFrame(schema=_GIVEN))
        self._sequence = 0
        self._counted_until = 0  # visitors' totals from before then no longer change

    def catch_up(self, since: int) -> pl.DataFrame:
        """Reads the log to its end, drops reads before `since`, and returns the new ones."""
        end = events.last_sequence()
        starts = range(max(self._sequence, end - MOST_EVENTS), end, _AT_ONCE)
        parts = (_within(start, min(end, start + _AT_ONCE), since) for start in starts)
        new = pl.concat([self.reads.clear(), *map(_held, parts)])
        kept = self._logged.filter(pl.col("time") >= since)
        self._logged, self._sequence = pl.concat([kept, new]).tail(MOST_EVENTS), end
        self._catch_up_with_visitors(since)
        self.reads = pl.concat([self._logged, self._counted])
        return new

    def _catch_up_with_visitors(self, since: int) -> None:
        start = max(since, self._counted_until)
        kept = self._counted.filter(pl.col("time").is_between(since, start, closed="left"))
        self._counted = pl.concat([kept, _of_visitors(start)]).tail(MOST_EVENTS)
        self._counted_until = visitor_reads.period_of(clock.now()) - visitor_reads.PERIOD


def _of_visitors(since: int) -> pl.DataFrame:
    """Returns the reads of visitors who gave no consent, each as that of a reader of its own."""
    totals = visitor_reads.for_trends(since)
    reads = totals.with_columns(count=pl.int_ranges("count")).explode("count")
    return reads.select(
        "article", "time", reader=pl.struct(pl.all()).hash(), region=pl.lit(None, pl.Categorical)
    )


def _within(after: int, until: int, since: int) -> pl.DataFrame:
    query = select(*table.c["reader_id", "article", "region", "network"], event_time).where(
        table.c.sequence.between(after + 1, until),
        table.c.type.in_([kind.value for kind in _TYPES]),
        table.c.weight > 0,
        event_time >= since,
    )
    return frame_of(query, _GIVEN)


def _held(rows: pl.DataFrame) -> pl.DataFrame:
    """Returns events in the form that is kept. One that names no region has its reader's."""
    unplaced = rows.filter(pl.col("region").is_null())["reader_id"].unique()
    regions = dict(sql.among(ReaderProfile.objects.values_list("id", "region"), "id", unplaced))
    own = pl.col("reader_id").replace_strict(regions, default=None, return_dtype=pl.String)
    return rows.select(
        "article",
        "time",
        reader=_reader(),
        region=pl.col("region").fill_null(own).str.to_lowercase().cast(pl.Categorical),
    )


def _reader() -> pl.Expr:
    """Returns who counts as one reader. A network's readers share `network_readers` identities.

    Weights bound a network's say on each article, but a topic may have any number of articles.
    """
    own, network = pl.col("reader_id").hash(), pl.col("network")
    shared = pl.struct(network, own % config().network_readers).hash()
    return pl.when(network.is_null()).then(own).otherwise(shared)
