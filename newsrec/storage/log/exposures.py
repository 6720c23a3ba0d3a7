"""The log's record of the pages that were served."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson
from sqlalchemy import bindparam, func, select

from exposure.newsletters import FETCHED, REQUEST_PREFIX
from exposure.record import LAYOUT, Exposure
from exposure.served import servings_of
from newsrec.base.parts import in_parts
from newsrec.storage.log import erasures
from newsrec.storage.log.database import insert_new, reading, rows_among, rows_of, value_of, writing
from newsrec.storage.log.tables import IS_LAYOUT, exposures
from newsrec_core.arrays import Records
from newsrec_core.reader import SERVING

IS_PAGE = ~exposures.c.request_id.startswith(REQUEST_PREFIX)  # and not a mail
_LATEST_LAYOUT = select(func.max(exposures.c.time)).where(IS_LAYOUT)  # which its index answers
_SERVED = (
    select(*exposures.c["reader_id", "time", "request_id", "items"])
    .where(exposures.c.reader_id.in_(bindparam("ids", expanding=True)))
    .where(exposures.c.time > bindparam("since"), exposures.c.page != LAYOUT)
    .where(exposures.c.surface.is_distinct_from(FETCHED))
    .order_by(*exposures.c["reader_id", "time", "sequence"])
)


def append(pages: Sequence[Exposure]) -> None:
    """Stores exposures, each request id once however often it is given."""
    with writing() as connection:
        erased = erasures.erased_at(connection, {page.reader_id for page in pages})
        rows = [
            tuple(
                orjson.dumps(value).decode() if isinstance(value, list | dict) else value
                for value in page
            )
            for page in pages
            if page.time > erased.get(page.reader_id, 0)
        ]
        insert_new(connection, exposures, Exposure._fields, rows)


def last_sequence() -> int:
    return value_of(select(func.max(exposures.c.sequence))) or 0


def has_layouts() -> bool:
    return value_of(_LATEST_LAYOUT) is not None


def after(sequence: int, limit: int) -> list[tuple[int, Exposure]]:
    query = select(*exposures.c["sequence", *Exposure._fields])
    query = query.where(exposures.c.sequence > sequence).order_by(exposures.c.sequence)
    return [(row[0], Exposure(*row[1:])) for row in rows_of(query.limit(limit))]


def latest_pages(limit: int) -> list[Exposure]:
    """Returns the latest pages, the last first. Mail is left out, as one batch could fill this."""
    query = select(*exposures.c[*Exposure._fields]).where(IS_PAGE)
    query = query.order_by(exposures.c.sequence.desc()).limit(limit)
    return [Exposure(*row) for row in rows_of(query)]


def on_surfaces(surfaces: Sequence[str], reader_ids: Sequence[str], since: int) -> list[Exposure]:
    """Returns these readers' pages on some surfaces since a time, each reader's oldest first."""
    query = select(*exposures.c[*Exposure._fields]).order_by(*exposures.c["time", "sequence"])
    query = query.where(exposures.c.time > since, exposures.c.surface.in_(surfaces))
    return [Exposure(*row) for row in rows_among(query, exposures.c.reader_id, reader_ids)]


def named(request_ids: Iterable[str]) -> list[Exposure]:
    query = select(*exposures.c[*Exposure._fields])
    return [Exposure(*row) for row in rows_among(query, exposures.c.request_id, request_ids)]


def served_to(reader_ids: Sequence[str], since: int) -> dict[str, Records]:
    """Returns each reader's servings, if any, oldest first. Layouts and feeds make none."""
    servings: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    with reading() as connection:
        for part in in_parts(reader_ids):
            theirs = connection.execute(_SERVED, {"ids": part, "since": since})
            for reader_id, time, request_id, items in theirs:
                servings[reader_id] += servings_of(time, request_id, items)
    return {reader_id: np.array(rows, SERVING) for reader_id, rows in servings.items()}
