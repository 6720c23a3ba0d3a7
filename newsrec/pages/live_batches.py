"""Commits the events of requests that overlap together, and adds them to their readers' states."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from django.db import DatabaseError
from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from newsrec.base.errors import StoreDown
from newsrec.base.metrics import EVENTS, metrics
from newsrec.base.shared_commits import SharedCommits
from newsrec.pages import readers
from newsrec.storage.log import appending
from newsrec.storage.log.event_rows import Columns

_STORE_FAILURES = (RedisError, StoreDown, DatabaseError, SQLAlchemyError)


class Receipt(NamedTuple):
    """What became of one request's events."""

    added: int
    clashes: dict[int, str]  # by place: why an event can't have its id. Then none was added.


class _Committed(NamedTuple):
    new: Columns
    receipts: list[Receipt]


def commit(batch: Columns) -> Receipt:
    """Returns once the batch is on disk and counts on its readers' next pages."""
    return _SHARED.submit(batch)


def _append(batches: list[Columns]) -> _Committed:
    """Appends batches in one transaction. If ids clash, each has its own, and so fails alone."""
    numbered = [{**batch, "batch": [n] * len(batch["id"])} for n, batch in enumerate(batches)]
    new, clashes = appending.append(appending.joined(numbered), all_or_none=True)
    if clashes and len(batches) > 1:
        apart = [_append([batch]) for batch in batches]
        new = appending.joined([each.new for each in apart])
        return _Committed(new, [each.receipts[0] for each in apart])
    added = Counter(new["batch"])
    return _Committed(new, [Receipt(added[n], clashes) for n in range(len(batches))])


def _note(committed: _Committed) -> list[Receipt]:
    if count := len(committed.new["id"]):
        metrics.count(EVENTS, count)
        with suppress(*_STORE_FAILURES):  # they are safe in the log, and the stream will catch up
            readers.note_acts(committed.new)
    return committed.receipts


_SHARED = SharedCommits(_append, _note)
