"""Writes what a site holds to a file, a part at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from newsrec.articles.fields import ARTICLES
from newsrec.base import picture_addresses
from newsrec.base.parts import in_parts
from newsrec.files.columns import EVENTS, FOLLOWS, READERS, Table
from newsrec.files.frames import schema_of
from newsrec.files.write import write_table
from newsrec.models import ReaderProfile
from newsrec.pages import subscribers
from newsrec.social import files as follows
from newsrec.storage import articles
from newsrec.storage.log import events


def export(kind: str, path: Path, report: Callable[[float], None]) -> int:
    if kind == "events":
        table, total, frames = EVENTS, events.last_sequence(), events.as_given()
    elif kind == "follows":
        table, total, frames = FOLLOWS, follows.count(), follows.frames()
    elif kind == "articles":
        documents = articles.collection().find(articles.NO_STUB).sort("number")
        table, total = ARTICLES, articles.collection().estimated_document_count()
        frames = _frames(table, map(_article_row, documents))
    else:
        table, total = READERS, ReaderProfile.objects.count()
        frames = _frames(table, subscribers.all_profiles())

    def reported() -> Iterator[pl.DataFrame]:
        done = 0
        for frame in frames:
            yield frame
            done += len(frame)
            report(done / max(total, done))

    return write_table(path, table, reported())


def _article_row(document: Mapping[str, Any]) -> Mapping[str, Any]:
    picture = picture_addresses.absolute(document.get("image_url"))
    return {**document, "id": document["_id"], "image_url": picture}


def _frames(table: Table, rows: Iterable[Mapping[str, Any]]) -> Iterator[pl.DataFrame]:
    return (pl.DataFrame(part, schema_of(table)) for part in in_parts(rows, 2000))
