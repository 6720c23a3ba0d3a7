"""Keeps the rows of someone who is bound to editions to those editions' articles."""

from collections.abc import Collection, Sequence

from django.core.exceptions import PermissionDenied

from newsrec.articles import editions, holds
from newsrec.articles.changes import Mode, Row
from newsrec.articles.identity import Placement
from newsrec.storage import articles
from newsrec.storage.mongo import Document


def checked(
    rows: Sequence[Row], placement: Placement, bound: Collection[str], mode: Mode = Mode.UPDATE
) -> Sequence[Row]:
    """Returns the rows, with the editions that each leaves its article in.

    Raises `editions.OthersArticle` or PermissionDenied if any row reaches beyond the bound ones.
    """
    if not bound:
        return rows
    # An id that was made up for a post may be taken too.
    stored = articles.by_id(set(placement.ids) - placement.stored.keys()) | placement.stored
    return [
        _checked(row, stored.get(article_id), bound, mode)
        for row, article_id in zip(rows, placement.ids, strict=True)
    ]


def _checked(row: Row, document: Document | None, bound: Collection[str], mode: Mode) -> Row:
    if document is None:
        return {**row, "editions": editions.chosen(bound, row.get("editions"))}
    editions.require_own(bound, document)
    if "editions" not in row:
        return row
    present, given = (d.get("editions") or [] for d in (document, holds.source_version(document)))
    if mode is Mode.LET_GO:
        if not all(editions.may_change(bound, each) for each in (present, given)):
            raise PermissionDenied("Letting go of its editions would change it for others too.")
        return row
    if not present and mode is Mode.EDIT:
        if row["editions"]:
            raise PermissionDenied("It is in every edition, and you can't take it from the others.")
        return row
    # What was read may be sent back, with the other editions that the article is in.
    sent_back = editions.outside(bound, present)
    own = editions.chosen(bound, editions.outside(sent_back, row["editions"] or ()))
    kept = editions.outside(bound, present if mode is Mode.EDIT else given)
    is_same = editions.folded(own + kept) == editions.folded(present)
    return {**row, "editions": present if is_same else own + kept}
