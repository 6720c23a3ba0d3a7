"""The reads of visitors who gave no consent: totals for each article and five minutes."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection, delete, func, insert, select, update

from newsrec.storage.log.database import frame_of, value_of, writing
from newsrec.storage.log.tables import visitor_reads as table
from newsrec_core.time import MINUTE

PERIOD = 5 * MINUTE


class Total(NamedTuple):
    article: int
    time: int  # the start of the period
    reads: int
    weight: float  # the sum of the reads' crowd weights
    for_trends: int  # how many of the reads count as a reader in trends


def period_of(time: int) -> int:
    return time - time % PERIOD


def add(totals: Iterable[Total]) -> None:
    with writing() as connection:
        _add(connection, totals)


def move(connection: Connection, twins: Collection[int], article: int) -> None:
    """Adds the twins' totals to their article's."""
    theirs = delete(table).where(table.c.article.in_(twins)).returning(*table.c[*Total._fields])
    _add(connection, [Total(article, *rest) for _, *rest in connection.execute(theirs)])


def for_trends(since: int) -> pl.DataFrame:
    """Returns the `article` and `time` of the reads that count in trends, with their `count`."""
    query = select(*table.c["article", "time", "for_trends"]).order_by(table.c.time)
    query = query.where(table.c.time >= since, table.c.for_trends > 0)
    return frame_of(query, {"article": pl.Int32, "time": pl.Int64, "count": pl.Int64})


def between(start: int, end: int) -> pl.DataFrame:
    """Returns the `article`, `time` and `visitor_reads` of the periods that start in this span."""
    query = select(*table.c["article", "time", "reads"])
    query = query.where(table.c.time >= start, table.c.time < end)
    return frame_of(query, dict.fromkeys(("article", "time", "visitor_reads"), pl.Int64))


def first_since(time: int) -> int | None:
    """Returns the start of the first period from then on in which a read was counted."""
    first: int | None = value_of(select(func.min(table.c.time)).where(table.c.time >= time))
    return first


def _add(connection: Connection, totals: Iterable[Total]) -> None:
    for total in totals:
        row = update(table).where(table.c.article == total.article, table.c.time == total.time)
        sums = {name: table.c[name] + getattr(total, name) for name in Total._fields[2:]}
        if not connection.execute(row.values(sums)).rowcount:  # no other writer overlaps
            connection.execute(insert(table).values(total._asdict()))
