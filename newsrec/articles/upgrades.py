"""Brings MongoDB's documents from an earlier format. An upgrade that is cut short can run again."""

from itertools import groupby
from operator import attrgetter

from newsrec.articles import holds, indexing, joining, sketches
from newsrec.articles.cards import excerpt_of
from newsrec.articles.editing import written_fields
from newsrec.articles.fields import ARTICLES
from newsrec.articles.links import comparable
from newsrec.articles.search import index
from newsrec.audit.entries import LONGEST_TEXT
from newsrec.base.parts import in_parts
from newsrec.files.times import parse_time
from newsrec.models import AuditEntry
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.language.detection import written_in


def upgrade(stored_format: int) -> None:
    if stored_format < 2:
        _add_excerpts_and_search_terms()
    if stored_format < 3:
        _hold_what_editors_changed()
    if stored_format < 4:
        _find_search_terms_and_copies_again()
    if stored_format < 5:
        index.put_in_blocks()
        _join_twins()
        _note_languages()
    # Format 6 only adds: pictures, and marks on the notices that were taken back.


def _add_excerpts_and_search_terms() -> None:
    for part in in_parts(articles.collection().find().sort("_id"), 500):
        index.put(part)
        articles.derive({each["number"]: {"excerpt": excerpt_of(each)} for each in part})


def _find_search_terms_and_copies_again() -> None:
    """Takes the articles in order of arrival. Editors' overrides are other fields, and stay."""
    sketches.clear()
    for part in in_parts(articles.collection().find().sort("number"), 500):
        indexing.redo(part)


def _note_languages() -> None:
    for part in in_parts(articles.collection().find(articles.NO_STUB).sort("_id"), 500):
        found = {each["number"]: written_in(each) for each in part}
        articles.derive({number: {"written_in": each} for number, each in found.items() if each})


def _join_twins() -> None:
    linked = articles.collection().find({"url": {"$exists": True}}, ["url", "number"]).sort("_id")
    for part in in_parts(linked, 500):
        forms = {each["number"]: comparable(each["url"]) for each in part}
        articles.derive({number: {"canonical_url": form} for number, form in forms.items()})
    for some in in_parts(set(articles.values_of("canonical_url").values()), 500):
        joining.join_at(some)


def _hold_what_editors_changed() -> None:
    """Finds the desk's edits in the audit trail, and holds those that no source has undone."""
    trail = AuditEntry.objects.filter(kind=AuditEntry.Kind.ARTICLE).exclude(verb="added")
    edited = trail.filter(via=AuditEntry.Via.DESK).values_list("subject", flat=True).distinct()
    for part in in_parts(list(edited), 200):
        stored, changes = articles.by_id(part), {}
        entries = trail.filter(subject__in=stored).order_by("subject", "id")
        for article_id, own in groupby(entries, attrgetter("subject")):
            document = stored[article_id]
            if held := _still_held(document, _edits_in(list(own))):
                changes[document["number"]] = {"held": held}
        articles.derive(changes)


def _edits_in(entries: list[AuditEntry]) -> dict[str, tuple[object, object]]:
    """Returns the source's value and the editor's, for each field that the desk changed last."""
    edits: dict[str, tuple[object, object]] = {}
    for entry in entries:
        # A retraction moves the expiry by itself.
        by_itself = {"expires_at"} if "retraction" in entry.after else set()
        for name in entry.after.keys() & set(holds.NAMES) - by_itself:
            earlier, before = edits.pop(name, None), entry.before.get(name)
            if entry.via == AuditEntry.Via.DESK:
                theirs = earlier[0] if earlier and earlier[1] == before else before
                edits[name] = theirs, entry.after[name]
    return edits


def _still_held(document: Document, edits: dict[str, tuple[object, object]]) -> Document:
    """Returns the article's `held`. Files and feeds aren't audited, so each edit is verified."""
    now = written_fields({name: holds.given_value(document, name) for name in holds.NAMES})
    return {
        name: _as_stored(name, theirs)
        for name, (theirs, ours) in edits.items()
        if theirs != ours and _start(now.get(name)) == _start(ours)
    }


def _start(value: object) -> object:
    """Returns as much of a value as the audit trail keeps."""
    return value[:LONGEST_TEXT] if isinstance(value, str) else value


def _as_stored(name: str, value: object) -> object:
    """Returns an audited value as an article holds it, or None if the audit trail cut it short."""
    if value != _start(value):
        return None
    is_time = isinstance(value, str) and ARTICLES[name].kind == "time"
    return parse_time(str(value), "UTC") if is_time else value
