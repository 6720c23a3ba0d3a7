"""Reads bounded stretches of the log, each through an index, for roll-ups and for the desk."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import orjson
import polars as pl
from sqlalchemy import Table, case, exists, func, select

from exposure.record import LAYOUT, lists_on
from newsrec.storage.log.acts import TIMED_ACTS, TIMED_SCHEMA
from newsrec.storage.log.database import frame_of, rows_among, rows_of, value_of
from newsrec.storage.log.exposures import IS_PAGE
from newsrec.storage.log.tables import event_time, events, exposures
from newsrec.storage.signal_feed import LogMark
from newsrec_core.event import EventType

_ACTS = pl.Schema(
    {
        "sequence": pl.Int64(),
        "reader_id": pl.String(),
        "article": pl.Int64(),
        "type": pl.Int64(),
        "time": pl.Int64(),
        "request_id": pl.String(),
        "is_first": pl.Boolean(),
        "is_first_on_page": pl.Boolean(),
    }
)
_HEADS = pl.Schema(
    {
        "sequence": pl.Int64(),
        "request_id": pl.String(),
        "reader_id": pl.String(),
        "time": pl.Int64(),
        "device": pl.String(),
        "region": pl.String(),
    }
)
# Pages come as a row for each of their lists, so a layout has several. Only those have a module.
_LISTS = pl.Schema(
    {
        **_HEADS,
        **dict.fromkeys(("module", "list", "surface"), pl.String()),
        "is_editors": pl.Boolean(),
        "article": pl.List(pl.Int64),
        "source": pl.List(pl.String),
    }
)
_WITHOUT_ITEMS = select(*exposures.c[*_HEADS, "page", "surface", "modules"])
_PAGE_COLUMNS = _WITHOUT_ITEMS.add_columns(exposures.c["items"])
_LAYOUT_COLUMNS = _PAGE_COLUMNS.where(exposures.c.page == LAYOUT)


def acts_after(sequence: int, limit: int) -> pl.DataFrame:
    """Returns the next events. `is_first` marks a reader's first of that type on that article.

    `is_first_on_page` marks their first that names that page.
    """
    earlier = events.alias()
    alike = (earlier.c[name] == events.c[name] for name in ("article", "type", "reader_id"))
    repeats = exists().where(*alike, earlier.c.sequence < events.c.sequence)
    on_page = case(
        (events.c.request_id.is_(None), False),
        else_=~repeats.where(earlier.c.request_id == events.c.request_id),
    )
    columns = (*events.c["sequence", "reader_id", "article", "type"], event_time)
    query = select(*columns, events.c.request_id, ~repeats, on_page)
    query = query.where(events.c.sequence > sequence)
    return frame_of(query.order_by(events.c.sequence).limit(limit), _ACTS)


def last_of_next(sequence: int, limit: int) -> int:
    """Returns the sequence of the last of the next `limit` events, or the given one if none."""
    following = select(events.c.sequence).where(events.c.sequence > sequence)
    stretch = following.order_by(events.c.sequence).limit(limit).subquery()
    return value_of(select(func.max(stretch.c.sequence))) or sequence


def before_last(table: Table, until: int, count: int) -> int:
    """Returns the sequence before the last `count` rows up to `until`, or 0 if no row is there."""
    query = select(table.c.sequence).where(table.c.sequence <= until)
    return value_of(query.order_by(table.c.sequence.desc()).offset(count).limit(1)) or 0


def reads_touched(after: int, until: int) -> pl.DataFrame:
    """Returns a stretch's reads, with the same readers' earlier reads of the same articles."""
    new = events.alias()
    # `+ 0` rules out the index of every read, so that only the stretch is searched.
    within = new.c.sequence.between(after + 1, until), new.c.type + 0 == EventType.READ.value
    pairs = select(*new.c["article", "reader_id"]).where(*within).distinct().subquery()
    same = (events.c.article == pairs.c.article) & (events.c.reader_id == pairs.c.reader_id)
    query = TIMED_ACTS.add_columns(events.c.sequence).join_from(pairs, events, same)
    query = query.where(events.c.type == EventType.READ.value, events.c.sequence + 0 <= until)
    return frame_of(query, {**TIMED_SCHEMA, "sequence": pl.Int64})


def pages_after(sequence: int, limit: int) -> pl.DataFrame:
    """Returns the next pages, a row for each list, with all of its `article` and `source`."""
    query = _PAGE_COLUMNS.where(exposures.c.sequence > sequence)
    return _pages(rows_of(query.order_by(exposures.c.sequence).limit(limit)))


def end_of_log() -> LogMark:
    lasts = (value_of(select(func.max(table.c.sequence))) for table in (events, exposures))
    return LogMark(*(last or 0 for last in lasts))


def end_of(acts: pl.DataFrame, pages: pl.DataFrame, after: LogMark) -> LogMark:
    """Returns the mark at the end of these events and pages, which were read after `after`."""
    return LogMark(
        acts["sequence"][-1] if len(acts) else after.events,
        pages["sequence"][-1] if len(pages) else after.exposures,
    )


def latest_pages(limit: int) -> pl.DataFrame:
    """Returns the latest pages without their articles, which take far longer to read. No mail."""
    query = _WITHOUT_ITEMS.where(IS_PAGE).order_by(exposures.c.sequence.desc()).limit(limit)
    return _pages((*row, ()) for row in rows_of(query)).drop("article", "source")


def pages_of(reader_ids: Collection[str], since: int) -> pl.DataFrame:
    query = _PAGE_COLUMNS.where(exposures.c.time >= since)
    return _pages(rows_among(query, exposures.c.reader_id, reader_ids))


def layouts_of(reader_ids: Collection[str], times: range) -> pl.DataFrame:
    query = _LAYOUT_COLUMNS.where(exposures.c.time >= times.start, exposures.c.time < times.stop)
    return _pages(rows_among(query, exposures.c.reader_id, reader_ids))


def pages_named(request_ids: Collection[str], *, only_layouts: bool = False) -> pl.DataFrame:
    query = _LAYOUT_COLUMNS if only_layouts else _PAGE_COLUMNS
    return _pages(rows_among(query, exposures.c.request_id, request_ids))


def servings_in(pages: pl.DataFrame) -> pl.DataFrame:
    """Returns a row for each article on each page."""
    return pages.explode("article", "source").drop_nulls("article")


def readers_who(kinds: Collection[EventType], articles: Collection[int]) -> dict[int, int]:
    """Counts the readers with an event of any of these types, by each article that has any."""
    query = select(events.c.article, func.count(events.c.reader_id.distinct()))
    query = query.where(events.c.type.in_([kind.value for kind in kinds]))
    rows = rows_among(query.group_by(events.c.article), events.c.article, articles)
    return {row[0]: row[1] for row in rows}


def first_met(reader_ids: Collection[str], articles: Collection[int], until: int) -> dict[str, int]:
    """Returns the sequence of each reader's first event on any of the articles, if there is one."""
    query = select(events.c.reader_id, func.min(events.c.sequence)).group_by(events.c.reader_id)
    # `+ 0` rules out the index by article, so that only the readers' few rows are searched.
    query = query.where((events.c.article + 0).in_(articles), event_time < until)
    return {row[0]: row[1] for row in rows_among(query, events.c.reader_id, reader_ids)}


def arrival_after(sequence: int) -> int | None:
    """Returns when the first event past this sequence arrived, if there is one."""
    query = select(events.c.received_at).where(events.c.sequence > sequence)
    time: int | None = value_of(query.order_by(events.c.sequence).limit(1))
    return time


def _pages(found: Iterable[Sequence[Any]]) -> pl.DataFrame:
    rows = [
        (*head, *each[:4], _json_of(each.items, 0), _json_of(each.items, 1))
        for *head, page, surface, modules, items in found
        for each in lists_on(page, surface, items, modules)
    ]
    columns = zip(*rows, strict=True) if rows else [()] * len(_LISTS)
    nested = ("article", "source")
    as_text = {**_LISTS, **dict.fromkeys(nested, pl.String())}
    frame = pl.DataFrame(dict(zip(_LISTS, columns, strict=True)), as_text)
    return frame.with_columns(pl.col(name).str.json_decode(_LISTS[name]) for name in nested)


def _json_of(items: Sequence[Sequence[Any]], field: int) -> str:
    """Returns one field of each item, as JSON: Polars reads that ten times as fast as a list."""
    return orjson.dumps([item[field] for item in items]).decode()
