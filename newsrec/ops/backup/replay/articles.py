"""Applies the journal's entries about articles."""

from collections import defaultdict

from newsrec.articles.changes import Mode
from newsrec.articles.journal import BOOKKEEPING, is_down
from newsrec.articles.publishing import publish
from newsrec.base import clock
from newsrec.base.parts import in_parts
from newsrec.models import JournalEntry
from newsrec.storage import articles
from newsrec.storage.mongo import Document


def apply(entries: list[JournalEntry]) -> None:
    """Gives each article the fields, and editors' holds on them, of its latest entries.

    One that the backup lacks is added if it stays down, or its feed would publish it anew.
    """
    fields: dict[str, Document] = defaultdict(dict)
    held: dict[str, Document] = defaultdict(dict)
    for each in entries:
        fields[each.subject] |= each.details["fields"]
        held[each.subject] = _without(held[each.subject], each.details["fields"])
        held[each.subject] |= each.details["held"]
    for part in in_parts(fields, 500):
        stored = articles.by_id(part)
        ids = [id for id in part if id in stored or _stays_down(fields[id])]
        # Published as an edit, which no hold stops, so that search and excerpts follow the text.
        rows = [{"id": id, **_without(fields[id], dict.fromkeys(BOOKKEEPING))} for id in ids]
        publish(rows, mode=Mode.EDIT)
        exact = {}
        for id in ids:
            earlier = _without(stored.get(id, {}).get("held", {}), fields[id])
            exact[id] = fields[id] | {"held": earlier | held[id] or None}
        articles.change(exact, articles.by_id(ids))


def _stays_down(fields: Document) -> bool:
    return is_down(fields, max(clock.now(), fields["published_at"]))


def _without(fields: Document, others: Document) -> Document:
    return {name: value for name, value in fields.items() if name not in others}
