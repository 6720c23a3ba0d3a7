"""Changes articles in somebody's name, and records each change in the audit trail."""

from collections.abc import Mapping, Sequence
from typing import Any

from newsrec.articles import bound_rows, editions, identity, publishing
from newsrec.articles.changes import Mode, Row
from newsrec.articles.corrections import is_taken_back
from newsrec.articles.fields import ARTICLES
from newsrec.articles.timing import Writer
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.base.time import format_time
from newsrec.models import AuditEntry
from newsrec.storage import articles
from newsrec.storage.lease import Lease
from newsrec.storage.mongo import Document

NEW = 0  # the version of an article that doesn't exist yet

_VERBS = {"retraction": "retracted", "correction": "corrected"}


class VersionConflict(Exception):
    """The article is no longer the version that the editor was looking at."""


def write(actor: Actor, rows: Sequence[Row], mode: Mode = Mode.UPDATE) -> Outcome:
    """Publishes rows as `publishing.publish` does, and audits each article that changed."""
    before = identity.place(rows, clock.now(), actor.editions).stored
    writer = None if mode is Mode.LET_GO else writer_of(actor)
    outcome, ids = publishing.published(rows, mode=mode, bound=actor.editions, writer=writer)
    entries = []
    for article_id, document in articles.by_id(ids).items():
        old, new = written_fields(before.get(article_id, {})), written_fields(document)
        if old != new:
            is_removal = is_taken_back(document, old.get("correction"))
            verb = "removed a correction of" if is_removal else _verb(old, new)
            entries.append(actor.entry(verb, Kind.ARTICLE, document["_id"], old, new))
    AuditEntry.objects.bulk_create(entries, 200)
    return outcome


def writer_of(actor: Actor) -> Writer:
    return Writer.EDITOR if actor.via == AuditEntry.Via.DESK else Writer.SOURCE


def save(actor: Actor, row: Row, version: int) -> Outcome:
    """Writes an editor's changes to one article, provided that it is still at this version."""
    # A correction can't wait for Redis.
    with Lease(f"article:{row['id']}").taken_unless_redis_is_down():
        if document := articles.get(row["id"]):
            editions.require_own(actor.editions, document)
        if (document or {}).get("version", NEW) != version:
            raise VersionConflict
        return write(actor, [row], Mode.EDIT)


def change_all(actor: Actor, ids: Sequence[str], fields: Mapping[str, Any]) -> Outcome:
    """Sets just these fields, as an editor's changes, on those of the articles that exist."""
    rows = [{**fields, "id": article_id} for article_id in articles.by_id(ids)]
    return write(actor, rows, Mode.EDIT)


def withdraw(actor: Actor, ids: Sequence[str]) -> Outcome:
    """Withdraws articles, as an editor if from the desk. One already withdrawn keeps its time."""
    now = clock.now()
    rows = [
        {"id": article_id, "withdrawn_at": document.get("withdrawn_at", now)}
        for article_id, document in articles.by_id(ids).items()
    ]
    return write(actor, rows, Mode.EDIT if actor.via == AuditEntry.Via.DESK else Mode.UPDATE)


def let_go(actor: Actor, document: Document, names: Sequence[str]) -> list[str]:
    """Makes these fields follow the article's source again, and returns those that were held."""
    if held := [name for name in document.get("held", ()) if name in names]:
        rows = [{**dict.fromkeys(held), "id": document["_id"]}]
        bound_rows.checked(rows, identity.place(rows, clock.now()), actor.editions, Mode.LET_GO)
        actor.did("let go of", Kind.ARTICLE, document["_id"], before={"held": held})
        write(actor, rows, Mode.LET_GO)
    return held


def written_fields(document: Document) -> Document:
    """Returns an article's columns that have a value, spelled as in a file."""
    document = {"id": document.get("_id"), **document}
    return {
        column.name: format_time(value) if column.kind == "time" else value
        for column in ARTICLES.columns
        if (value := document.get(column.name)) is not None
    }


def _verb(old: Document, new: Document) -> str:
    if not old:
        return "added"
    if ("withdrawn_at" in old) != ("withdrawn_at" in new):
        return "withdrew" if "withdrawn_at" in new else "restored"
    noted = (verb for name, verb in _VERBS.items() if new.get(name) not in (None, old.get(name)))
    return next(noted, "edited")
