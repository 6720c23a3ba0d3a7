"""Applies the journal's entries about articles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from newsrec.articles import identity, joining
from newsrec.articles.changes import Mode
from newsrec.articles.journal import BOOKKEEPING, is_down
from newsrec.articles.publishing import publish
from newsrec.base import clock
from newsrec.base.parts import in_parts
from newsrec.models import JournalEntry
from newsrec.storage import articles
from newsrec.storage.mongo import Document


@dataclass
class _State:
    """What the journal's entries say of one article, in all."""

    fields: Document = field(default_factory=dict)
    held: Document = field(default_factory=dict)
    former_ids: Sequence[str] = ()

    def add(self, fields: Document, held: Document) -> None:
        self.fields |= fields
        self.held = _without(self.held, fields) | held


def apply(entries: list[JournalEntry]) -> None:
    """Gives each article the fields, and editors' holds on them, of its latest entries.

    One that the backup lacks is added if it stays down, or its feed would publish it anew.
    """
    states: dict[str, _State] = {}
    for each in entries:
        former_ids = each.details.get("former_ids", ())
        earlier = [states.pop(id) for id in (each.subject, *former_ids) if id in states]
        state = states[each.subject] = earlier[0] if earlier else _State()
        state.add(each.details["fields"], each.details["held"])
        state.former_ids = former_ids
    _rename(states)
    for part in in_parts(states.items(), 500):
        _write(dict(part))


def _rename(states: dict[str, _State]) -> None:
    """Gives an article that the backup has only under a former id the one that it took since."""
    stored = articles.by_id(id for own, its in states.items() for id in (own, *its.former_ids))
    renamed = {}
    for id in states.keys() - stored.keys():
        if former := next(filter(stored.__contains__, states[id].former_ids), None):
            renamed[id] = stored[former]
    joining.rename(renamed)


def _write(states: dict[str, _State]) -> None:
    rows = {
        id: {"id": id, **_without(state.fields, dict.fromkeys(BOOKKEEPING))}
        for id, state in states.items()
    }
    # The backup may have an article at the same URL, which came another way.
    placed = identity.place(list(rows.values()), clock.now())
    stored = {id: placed.stored.get(to) for id, to in zip(rows, placed.ids, strict=True)}
    ids = [id for id in rows if stored[id] or _stays_down(states[id].fields)]
    # Published as an edit, which no hold stops, so that search and excerpts follow the text.
    publish([rows[id] for id in ids], mode=Mode.EDIT)
    exact = {}
    for id, document in (written := articles.by_id(ids)).items():
        fields = states[id].fields
        earlier = _without((stored[id] or {}).get("held", {}), fields)
        exact[document["_id"]] = fields | {"held": earlier | states[id].held or None}
    articles.change(exact, {each["_id"]: each for each in written.values()})


def _stays_down(fields: Document) -> bool:
    return is_down(fields, max(clock.now(), fields["published_at"]))


def _without(fields: Document, others: Document) -> Document:
    return {name: value for name, value in fields.items() if name not in others}
