"""Keeps what follows from articles' text in step with it: search, copies, excerpts, language."""

from collections.abc import Mapping, Sequence

from newsrec.articles import copies
from newsrec.articles.cards import excerpt_of
from newsrec.articles.search import index
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.copies.sketch import sketch
from newsrec.text.document import text_of
from newsrec.text.language.detection import written_in
from newsrec.text.language.tags import base_language

# An import of more articles is an archive's, and leaves search and copies to `backlog`.
MOST_AT_ONCE = 500


def before_writing(
    changes: Mapping[str, Document], stored: Mapping[str, Document], later: bool
) -> None:
    """Makes changed text findable, and adds the fields that follow from it to the changes."""
    reworded, rewritten, ids = [], {}, {}
    for article_id, changed in changes.items():
        before = stored.get(article_id, {})
        after = before | changed
        if not changed.keys() & {*index.SEARCHED, "language", "access"}:
            continue
        changed["excerpt"] = excerpt_of(after)
        if later:
            changed["written_in"] = base_language(after.get("language") or "") or None
            changed["unindexed"] = after["published_at"]
            continue
        changed["written_in"] = written_in(after) or None
        reworded.append(after)
        (old_title, old_body), (title, body) = text_of(before), text_of(after)
        if body != old_body or (body and title != old_title):
            rewritten[after["number"]], ids[after["number"]] = sketch(title, body), article_id
    for number, copy_of in copies.regroup(rewritten).items():
        changes[ids[number]]["copy_of"] = copy_of
    index.put(reworded)


def redo(documents: Sequence[Document]) -> None:
    """Indexes stored articles as they are now."""
    index.put(documents)
    found = copies.regroup({each["number"]: sketch(*text_of(each)) for each in documents})
    changes = {}
    for each in documents:
        derived = {"copy_of": found[each["number"]], "excerpt": excerpt_of(each)}
        derived["written_in"] = written_in(each) or None
        if changed := {name: new for name, new in derived.items() if each.get(name) != new}:
            changes[each["number"]] = changed
    articles.derive(changes)
