"""Reads all that the log holds on one reader, in a form that they can understand."""

from typing import Any

from sqlalchemy import select

from exposure.record import Item, lists_on, variant_in
from newsrec.base.time import format_time
from newsrec.storage.log.database import reading, rows_among
from newsrec.storage.log.tables import (
    article_numbers,
    event_time,
    events,
    events_with_article_ids,
    exposures,
)
from newsrec_core.event import EventType


def events_of(reader_id: str) -> list[dict[str, Any]]:
    """Returns a reader's events, oldest first, with an events file's columns and their arrival."""
    columns = events.c["id", "type", "time", "dwell_seconds", "request_id", "position"]
    query = (
        select(article_numbers.c.id.label("article_id"), *columns, *events.c["device", "region"])
        .add_columns(events.c.received_at, events.c.weight.label("crowd_weight"))
        .select_from(events_with_article_ids)
        .where(events.c.reader_id == reader_id)
        .order_by(event_time, events.c.sequence)
    )
    with reading() as connection:
        return [
            {**row, "type": EventType(row["type"]).name.lower()}
            | {name: format_time(row[name]) for name in ("time", "received_at")}
            for row in connection.execute(query).mappings()
        ]


def pages_of(reader_id: str) -> list[dict[str, Any]]:
    columns = [column for column in exposures.c if column.name not in ("sequence", "reader_id")]
    query = select(*columns).where(exposures.c.reader_id == reader_id)
    with reading() as connection:
        pages = connection.execute(query.order_by(exposures.c.sequence)).mappings().all()
    ids = article_ids({item[0] for page in pages for item in page["items"]})
    return [
        {
            **{name: value for name, value in page.items() if name != "modules"},
            "time": format_time(page["time"]),
            "items": [
                _described(item, ids)
                | ({"module": each.module, "list": each.name} if each.module else {})
                for each in lists_on(page["page"], page["surface"], page["items"], page["modules"])
                for item in each.items
            ],
        }
        for page in pages
    ]


def _described(item: Item, ids: dict[int, str]) -> dict[str, Any]:
    (number, source, version, chance), variant = item[:4], variant_in(item)
    served = {"article_id": ids[number], "source": source, "version": version, "chance": chance}
    return served | ({"variant": variant[0]} if variant else {})


def article_ids(numbers: set[int]) -> dict[int, str]:
    rows = rows_among(select(article_numbers), article_numbers.c.number, numbers)
    return {row.number: row.id for row in rows}
