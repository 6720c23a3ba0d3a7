"""Gives a source's editions to its articles, and shares one that another edition brought first.

An article's `brought_by` names the source that gave it its own editions. Its `shared_with` has,
by source, those that other sources have added since. Only its own editions may change it.
"""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from newsrec.articles import editions, holds
from newsrec.storage.mongo import Document


class Binding(NamedTuple):
    """A source, by a name that lasts, and the editions that it is bound to."""

    source: str
    editions: list[str]

    def applied(self, row: Mapping[str, Any], document: Document | None, claims: bool) -> Document:
        """Returns a source's row with its editions. Of another edition's article it keeps no more.

        With `claims`, an article that is in every edition is the source's own to narrow.
        """
        row = {name: value for name, value in row.items() if name != "editions"}
        if document is None:
            own = {"editions": self.editions, "brought_by": self.source}
            return row | own if row and self.editions else row
        fields = self._changes(holds.source_version(document), claims)
        return (row if self.may_change(document, claims) else {}) | fields

    def may_change(self, document: Document, claims: bool = False) -> bool:
        is_own = self._is_own(holds.source_version(document), claims)
        return is_own or editions.may_change(self.editions, editions.owners_of(document))

    def _is_own(self, document: Document, claims: bool) -> bool:
        is_free = claims and not document.get("editions")
        return is_free or document.get("brought_by") == self.source

    def _changes(self, document: Document, claims: bool) -> Document:
        """Returns the article's editions and its notes on them, or nothing if these stand."""
        shares = document.get("shared_with", {}) | {self.source: self.editions}
        brought_by = document.get("brought_by")
        if self._is_own(document, claims):
            own, brought_by = self.editions, self.source if self.editions else None
        else:
            own = editions.outside(editions.shared_with(document), document.get("editions") or ())
        fields = _with_shares(own, shares) | {"brought_by": brought_by}
        return fields if any(document.get(name) != fields[name] for name in fields) else {}


def kept(given: Document, document: Document) -> Document:
    """Returns the fields by which a publisher's own word on editions leaves the sources' shares."""
    if "editions" not in given or "brought_by" in given:
        return {}
    named = given["editions"] or []
    own = editions.outside(editions.shared_with(document), named) or named
    return _with_shares(own, document.get("shared_with", {})) | {"brought_by": None}


def _with_shares(own: list[str], shares: Mapping[str, Iterable[str]]) -> Document:
    if not own:
        return {"editions": None, "shared_with": None}
    added = {by: names for by in sorted(shares) if (names := editions.outside(own, shares[by]))}
    every = editions.distinct(chain(own, *added.values()))
    return {"editions": every, "shared_with": added or None}
