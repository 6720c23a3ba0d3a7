"""The declaration that a capability makes in its `personal_data.py`, and its usual kinds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from django.db.models import BigIntegerField, Model, QuerySet
from sqlalchemy import Table

from newsrec.base.time import format_time
from newsrec.storage import sql
from newsrec.storage.log.one_reader import article_ids
from newsrec.storage.mongo import Document

Download = Callable[[str], Document]
# Models, tables of the log, and patterns such as "mongodb:name" and "redis:*:name:*".
Places = tuple[type[Model] | Table | str, ...]


class Phase(Enum):
    """The order of a merge or an erasure, after the log's. Within a phase, any order must do."""

    EARLY = auto()  # what would go with a record, or must hold before the records move
    RECORDS = auto()
    LATE = auto()  # what could be rebuilt from the records, or must hold while they are there
    SIGN_IN = auto()  # so that a reader is still signed in to try again if a store was down


@dataclass(frozen=True)
class PersonalData:
    """Something that is held on a reader, with how to download, erase and merge it.

    A failed merge or erasure is run again from its start, so each step must be safe to repeat.
    """

    places: Places
    # The reader's part of the download, or else why the rest of the download says it all.
    download: Download | str
    erase: Callable[[str], object]
    merge: Callable[[str, str], object]  # from a source to a target
    phase: Phase = Phase.RECORDS
    reader_ids: Callable[[], Iterable[str]] = tuple  # a restore finds erased readers among these
    addresses: Callable[[str], Iterable[str | None]] = lambda _: ()  # whose mail is erased too


def table(
    model: type[Model], download: Download | str, column: str = "reader_id", **otherwise: Any
) -> PersonalData:
    """Declares a model that has a reader's id in `column`. Keywords replace the usual steps.

    Mail to the address in any of its fields whose name ends in "email" is erased with the reader.
    """
    rows = model._default_manager
    emails = [field.name for field in model._meta.fields if field.name.endswith("email")]
    usual: dict[str, Any] = {
        "places": (model,),
        "erase": lambda id: rows.filter(**{column: id}).delete(),
        "merge": partial(move_rows, model),
        "reader_ids": lambda: rows.values_list(column, flat=True).distinct().iterator(),
        "addresses": lambda id: [
            address
            for name in emails
            for address in rows.filter(**{column: id}).values_list(name, flat=True)
        ],
    }
    return PersonalData(download=download, **usual | otherwise)


def derived(
    places: Places, download: Download | str, erase: Callable[[str], object]
) -> PersonalData:
    """Declares what is made again from the records, so that a merge only erases the source's."""
    return PersonalData(places, download, erase, lambda source, _: erase(source), Phase.LATE)


def log_table(place: Table, key: str, read: Callable[[str], object]) -> PersonalData:
    """Declares a table of the log, all of which `erasures` merges or erases in one transaction."""
    return PersonalData((place,), lambda id: {key: read(id)}, lambda _: None, lambda *_: None)


def move_rows(model: type[Model], source: str, target: str) -> None:
    """Gives one reader's rows to another, whose own row wins where there can be only one."""
    theirs = model._default_manager.filter(reader_id=source)
    if theirs.exists():
        sql.move(theirs, "reader_id", {source: target})


def listed(rows: QuerySet[Any], *fields: str, **renamed: str) -> list[Document]:
    """Returns these fields of each row for a download, with times and articles spelled out."""
    names = {name: name for name in fields} | renamed
    times = {each.name for each in rows.model._meta.fields if type(each) is BigIntegerField}
    found = list((rows if rows.ordered else rows.order_by("pk")).values(*names.values()))
    ids = article_ids({row["article"] for row in found if row.get("article") is not None})

    def entry(name: str, field: str, value: Any) -> tuple[str, Any]:
        if field == "article":
            return "article_id", ids.get(value)
        return name, format_time(value) if value and field in times else value

    return [dict(entry(name, field, row[field]) for name, field in names.items()) for row in found]


def plain_table(model: type[Model], key: str, *fields: str, **renamed: str) -> PersonalData:
    """Declares a model with a `reader_id`, whose rows the download lists under `key`."""
    rows = model._default_manager
    return table(model, lambda id: {key: listed(rows.filter(reader_id=id), *fields, **renamed)})
