"""Applies the journal's entries about articles."""

from collections import defaultdict

from newsrec.articles import identity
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
        rows = {id: {"id": id, **_without(fields[id], dict.fromkeys(BOOKKEEPING))} for id in part}
        # The backup may have an article under the id that it had before a twin was joined to it.
        placed = identity.place(list(rows.values()), clock.now())
        stored = {
            id: placed.stored.get(goes_to) for id, goes_to in zip(part, placed.ids, strict=True)
        }
        ids = [id for id in part if stored[id] or _stays_down(fields[id])]
        # Published as an edit, which no hold stops, so that search and excerpts follow the text.
        publish([rows[id] for id in ids], mode=Mode.EDIT)
        exact = {}
        for id, document in (written := articles.by_id(ids)).items():
            earlier = _without((stored[id] or {}).get("held", {}), fields[id])
            exact[document["_id"]] = fields[id] | {"held": earlier | held[id] or None}
        articles.change(exact, {each["_id"]: each for each in written.values()})


def _stays_down(fields: Document) -> bool:
    return is_down(fields, max(clock.now(), fields["published_at"]))


def _without(fields: Document, others: Document) -> Document:
    return {name: value for name, value in fields.items() if name not in others}
