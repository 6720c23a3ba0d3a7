"""Publishes and updates articles, whichever way they come. `editing` adds the audit trail."""

from collections.abc import Mapping, Sequence

from newsrec.articles import copies, corrections, journal
from newsrec.articles.cards import excerpt_of
from newsrec.articles.changes import Mode, Row, changes_from
from newsrec.articles.search import index
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.storage import articles
from newsrec.storage.log import numbers
from newsrec.storage.log.database import writing
from newsrec.storage.mongo import Document
from newsrec.text.copies.sketch import sketch
from newsrec.text.document import text_of


def publish(rows: Sequence[Row], shift: int | None = None, mode: Mode = Mode.UPDATE) -> Outcome:
    """Sets the fields that each row has, but for any that an editor holds. `None` clears one.

    With a `shift`, the rows' times move by it. Of two rows for one article, the later wins.
    A new `correction` or `retraction` is what tells readers; no other change does.
    A row whose `status` says that it is unpublished adds no article, and withdraws a stored one.
    """
    latest = {row["id"]: row for row in rows}
    stored = articles.by_id(latest)
    now = clock.now()
    changes = changes_from(latest, stored, now, shift, mode)
    if new := changes.keys() - stored.keys():
        with writing() as connection:
            for article_id, number in numbers.assign(connection, new).items():
                changes[article_id] |= {"number": number, "arrived_at": now}
    _mark_copies(changes, stored)
    _index(changes, stored)
    # Only now, since whoever reads the article until it is written gets the earlier version.
    written_at = clock.now()
    for article_id, changed in changes.items():
        changed |= corrections.new_notices(stored.get(article_id, {}), changed, written_at)
    journal.note(stored, changes, written_at)
    if not articles.change(changes, stored):
        _derive_again(articles.by_id(changes))
        publish([latest[article_id] for article_id in changes], shift, mode)
    written = sum(map(articles.is_new_version, changes.values()))
    return Outcome(len(new), written - len(new), len(rows) - written)


def _derive_again(stored: Mapping[str, Document]) -> None:
    """Puts search and copies back in step with the articles, after a write that was refused."""
    index.put(stored.values())
    sketches = {each["number"]: sketch(*text_of(each)) for each in stored.values()}
    articles.derive({n: {"copy_of": copy_of} for n, copy_of in copies.regroup(sketches).items()})


def _mark_copies(changes: Mapping[str, Document], stored: Mapping[str, Document]) -> None:
    """Adds `copy_of` to the changes of each article whose text they change."""
    rewritten, ids = {}, {}
    for article_id, changed in changes.items():
        before = stored.get(article_id, {})
        after = before | changed
        (old_title, old_body), (title, body) = text_of(before), text_of(after)
        if body != old_body or (body and title != old_title):
            rewritten[after["number"]], ids[after["number"]] = sketch(title, body), article_id
    for number, copy_of in copies.regroup(rewritten).items():
        changes[ids[number]]["copy_of"] = copy_of


def _index(changes: Mapping[str, Document], stored: Mapping[str, Document]) -> None:
    """Makes changed text findable, and adds its `excerpt` to the changes."""
    reworded = []
    for article_id, changed in changes.items():
        if changed.keys() & {*index.SEARCHED, "language", "access"}:
            reworded.append(stored.get(article_id, {}) | changed)
            changed["excerpt"] = excerpt_of(reworded[-1])
    index.put(reworded)
