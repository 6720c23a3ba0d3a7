"""Adds entries to the journal's table, and updates its files when they commit."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import transaction

from newsrec.base import clock
from newsrec.journal import copies
from newsrec.models import JournalEntry
from newsrec.storage import sql

Kind = JournalEntry.Kind

_is_paused = ContextVar("is_paused", default=False)


def entry(kind: Kind, subject: str, details: Mapping[str, Any] | None = None) -> JournalEntry:
    """Returns an entry for `add`."""
    return JournalEntry(id=secrets.token_hex(12), kind=kind, subject=subject, details=details or {})


def add(*new: JournalEntry) -> None:
    """Stores entries, as part of the caller's transaction if there is one."""
    if not new or _is_paused.get():
        return
    with sql.writing():
        latest = JournalEntry.objects.order_by("number").values_list("time", flat=True).last()
        time = max(clock.now(), latest or 0)  # another machine's clock may be ahead
        for each in new:
            each.time = time
        JournalEntry.objects.bulk_create(new, 500)
        transaction.on_commit(copies.update, robust=True)


def add_undoing(new: JournalEntry) -> None:
    """Stores an entry only if an earlier one has its subject, since otherwise it undoes nothing."""
    if JournalEntry.objects.filter(kind=new.kind, subject=new.subject).exists():
        add(new)


@contextmanager
def paused() -> Iterator[None]:
    """Keeps actions from adding entries, while they only repeat what the journal has."""
    token = _is_paused.set(True)
    try:
        yield
    finally:
        _is_paused.reset(token)
