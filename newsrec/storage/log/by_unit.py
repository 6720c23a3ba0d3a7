"""Queries the log for experiments: all about some readers or articles, and who has new rows."""

from collections.abc import Iterator, Sequence

import polars as pl
from sqlalchemy import func, select

from exposure.newsletters import is_newsletter
from exposure.record import lists_on
from newsrec.base.parts import in_parts
from newsrec.storage.log.acts import TIMED_ACTS, TIMED_SCHEMA
from newsrec.storage.log.database import frame_of, rows_among, rows_of
from newsrec.storage.log.tables import event_time, events, exposures
from newsrec_core.event import CONVERSIONS, EventType

_ARTICLES_AT_ONCE = 50  # whose reads are all held in memory
_ACTS = {
    "id": pl.String,
    "article": pl.Int32,
    "type": pl.Int16,
    "time": pl.Int64,
    "dwell_seconds": pl.Float64,
    "request_id": pl.String,
}
_PAGES = pl.Schema(
    {
        "id": pl.String(),
        "request_id": pl.String(),
        "time": pl.Int64(),
        "surface": pl.String(),
        "arm": pl.String(),
        "article": pl.List(pl.Int32),
        "module": pl.List(pl.String),  # of each article; null outside a layout
    }
)


def acts_of(reader_ids: Sequence[str], since: int) -> pl.DataFrame:
    columns = (
        *events.c["reader_id", "article", "type"],
        event_time,
        *events.c["dwell_seconds", "request_id"],
    )
    theirs = events.c.reader_id.in_(reader_ids), event_time >= since
    return frame_of(select(*columns).where(*theirs), _ACTS)


def pages_of(reader_ids: Sequence[str], since: int, experiment: str) -> pl.DataFrame:
    """Returns these readers' pages since then, each with its `arm` in the experiment, if any."""
    query = select(*exposures.c["reader_id", "request_id", "time", "surface", "arms"])
    query = query.add_columns(*exposures.c["page", "items", "modules"])
    query = query.where(exposures.c.reader_id.in_(reader_ids), exposures.c.time >= since)
    rows = [
        (
            *(*head, surface, arms.get(experiment)),
            [item[0] for item in items],
            [each.module for each in lists_on(page, surface, items, modules) for _ in each.items],
        )
        for *head, surface, arms, page, items, modules in rows_of(query)
        if not is_newsletter(surface)  # which is no visit, and mostly goes unopened
    ]
    columns = zip(*rows, strict=True) if rows else [()] * len(_PAGES)
    return pl.DataFrame(dict(zip(_PAGES, columns, strict=True)), _PAGES)


def received_by(articles: Sequence[int], start: int, end: int) -> pl.DataFrame:
    """Returns how many `readers` each article has, by type of event, conversions aside."""
    key = events.c["article", "type"]
    query = select(*key, func.count(events.c.reader_id.distinct())).group_by(*key)
    query = query.where(
        event_time.between(start, end),
        events.c.type.between(EventType.READ.value, EventType.PAYWALL.value),
    )
    schema = {"article": pl.Int32, "type": pl.Int16, "readers": pl.Int64}
    parts = in_parts(articles) if articles else [[]]
    return pl.concat(frame_of(query.where(events.c.article.in_(part)), schema) for part in parts)


def reads_of(articles: Sequence[int], start: int, end: int) -> Iterator[pl.DataFrame]:
    """Yields the read events of a few of the articles at a time, in at least one frame."""
    query = TIMED_ACTS.where(events.c.type == EventType.READ.value, event_time.between(start, end))
    for part in in_parts(articles, _ARTICLES_AT_ONCE) if articles else [[]]:
        yield frame_of(query.where(events.c.article.in_(part)), TIMED_SCHEMA)


def conversions(articles: Sequence[int], start: int, end: int) -> pl.DataFrame:
    """Returns the conversions that name one of these articles, of which 0 stands for none."""
    is_conversion = events.c.type.in_([kind.value for kind in CONVERSIONS])
    query = TIMED_ACTS.where(is_conversion, event_time.between(start, end))
    parts = (query.where(events.c.article.in_(part)) for part in in_parts(articles))
    return pl.concat([TIMED_SCHEMA.to_frame(), *(frame_of(part, TIMED_SCHEMA) for part in parts)])


def reads_by(reader_ids: Sequence[str], start: int, end: int) -> pl.DataFrame:
    query = TIMED_ACTS.where(events.c.type == EventType.READ.value, event_time.between(start, end))
    parts = (query.where(events.c.reader_id.in_(part)) for part in in_parts(reader_ids))
    return pl.concat([TIMED_SCHEMA.to_frame(), *(frame_of(part, TIMED_SCHEMA) for part in parts)])


def who_read(articles: Sequence[int]) -> set[str]:
    query = select(events.c.reader_id).distinct().where(events.c.type == EventType.READ.value)
    return {row.reader_id for row in rows_among(query, events.c.article, articles)}


def actors(after: int, until: int) -> list[tuple[str, int]]:
    """Returns the reader and the article of each event in this stretch of the log."""
    within = events.c.sequence.between(after + 1, until)
    rows = rows_of(select(*events.c["reader_id", "article"]).where(within))
    return [(reader_id, article) for reader_id, article in rows]


def visitors(after: int, until: int) -> list[tuple[str, dict[str, str]]]:
    """Returns the reader and the arms of each page in this stretch of the log."""
    within = exposures.c.sequence.between(after + 1, until)
    rows = rows_of(select(*exposures.c["reader_id", "arms"]).where(within))
    return [(reader_id, arms) for reader_id, arms in rows]
