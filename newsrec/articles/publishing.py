"""Publishes and updates articles, whichever way they come. `editing` adds the audit trail."""

from collections.abc import Collection, Mapping, Sequence

from newsrec.articles import bound_rows, corrections, identity, indexing, joining, journal, timing
from newsrec.articles.changes import Mode, Row, changes_from
from newsrec.articles.signals import restoring
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.storage import articles
from newsrec.storage.log import numbers
from newsrec.storage.log.database import writing
from newsrec.storage.mongo import Document


def publish(rows: Sequence[Row], shift: int | None = None, mode: Mode = Mode.UPDATE) -> Outcome:
    """Sets the fields that each row has, but for any that an editor holds. `None` clears one.

    With a `shift`, the rows' times move by it. Of two rows with one id, the later wins.
    A new `correction` or `retraction` is what tells readers; no other change does.
    A row whose `status` says that it is unpublished adds no article, and withdraws a stored one.
    """
    return published(rows, shift, mode)[0]


def published(
    rows: Sequence[Row],
    shift: int | None = None,
    mode: Mode = Mode.UPDATE,
    among: int = 0,
    bound: Collection[str] = (),
    writer: timing.Writer | None = None,
) -> tuple[Outcome, list[str]]:
    """Does as `publish` does, and also returns the id of the article that each row went to.

    `among` is the size of the import that the rows are a part of. If any reaches beyond the
    editions that the writer is `bound` to, none is written, and this raises as `bound_rows` does.
    Given a `writer`, who can be told, it likewise raises `timing.NeverShown`.
    """
    now = clock.now()
    ids, stored = placement = identity.place(rows, now, bound)
    rows = bound_rows.checked(rows, placement, bound, mode)
    latest = placement.chosen(rows)
    changes = changes_from(latest, stored, now, shift, mode)
    if writer and (causes := timing.faults(latest, stored, changes, now, writer)):
        raise timing.NeverShown(causes)
    renamed = {id: document for id, document in stored.items() if document["_id"] != id}
    if renamed:
        joining.rename(renamed)
        stored |= articles.by_id(renamed)
        changes = changes_from(latest, stored, now, shift, mode)
    if not _write(changes, stored, now, later=among > indexing.MOST_AT_ONCE):
        indexing.redo(list(articles.by_id(changes).values()))
        published([latest[article_id] for article_id in changes], shift, mode, bound=bound)
    # Only now, so that two which arrive together, or a changed URL, leave no twins either.
    joining.join_at(
        (stored.get(id, {}) | changes.get(id, {})).get("canonical_url") for id in latest
    )
    added = len(changes.keys() - stored.keys())
    written = len({id for id in changes if articles.is_new_version(changes[id])} | renamed.keys())
    superseded = sum(row != latest[id] for id, row in zip(ids, rows, strict=True))
    return Outcome(added, written - added, len(rows) - written - superseded, 0, superseded), ids


def _write(
    changes: Mapping[str, Document], stored: Mapping[str, Document], now: int, later: bool
) -> bool:
    """Writes the changes, and returns False if an editor's came first for any of the articles."""
    if new := changes.keys() - stored.keys():
        with writing() as connection:
            for article_id, number in numbers.assign(connection, new).items():
                changes[article_id].update(number=number, arrived_at=now)
    indexing.before_writing(changes, stored, later)
    # Only now, since whoever reads the article until it is written gets the earlier version.
    written_at = clock.now()
    for article_id, changed in changes.items():
        changed |= corrections.new_notices(stored.get(article_id, {}), changed, written_at)
    journal.note(stored, changes, written_at)
    if back := [stored[id] for id in changes if changes[id].get("withdrawn_at", True) is None]:
        restoring.send(None, documents=back, time=written_at)
    return articles.change(changes, stored)
