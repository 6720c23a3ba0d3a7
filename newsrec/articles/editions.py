"""Says what someone who is bound to editions may see and change.

Names match in any case. Whoever is bound to no edition has them all, and so has an article of none.
"""

from collections.abc import Collection, Iterable
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404

from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.files.values import clean
from newsrec.storage.mongo import Document

_Bound = TypeVar("_Bound", bound=Model)


class OthersArticle(Http404):
    """The error for an article that is only in editions which the asker isn't bound to."""

    def __init__(self) -> None:
        super().__init__("There is no such article in your editions, and its id is taken.")


def folded(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(str.casefold, names))


def distinct(names: Iterable[str]) -> list[str]:
    """Returns the names in order, each in its first spelling."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return list(spellings.values())


def outside(bound: Iterable[str], names: Iterable[str]) -> list[str]:
    """Returns those of the names that aren't among the bound ones."""
    known = folded(bound)
    return [name for name in names if name.casefold() not in known]


def may_see(bound: Collection[str], editions: Collection[str]) -> bool:
    """Returns whether an article of these editions is in any of the bound ones."""
    return not bound or not editions or not folded(bound).isdisjoint(folded(editions))


def may_change(bound: Collection[str], editions: Collection[str]) -> bool:
    """Returns whether something of these editions belongs to the bound ones and to no other.

    For an article, give it `owners_of`. A key, a source or a rule is also seen only if this holds.
    """
    return not bound or (bool(editions) and folded(editions) <= folded(bound))


def require_own(bound: Collection[str], document: Document) -> None:
    """Raises OthersArticle for an article that isn't to be seen, or else PermissionDenied."""
    if not may_see(bound, document.get("editions", ())):
        raise OthersArticle
    if not may_change(bound, owners_of(document)):
        raise PermissionDenied(
            f"The article {document['_id']} isn't only your editions', so you can't change it."
        )


def rows_within(bound: Collection[str], rows: QuerySet[_Bound]) -> QuerySet[_Bound]:
    """Returns those of some keys, sources or rules that belong to the bound editions alone."""
    if not bound:
        return rows
    bindings = rows.values_list("pk", "editions")
    return rows.filter(pk__in=[pk for pk, editions in bindings if may_change(bound, editions)])


def owners_of(document: Document) -> list[str]:
    """Returns the editions that published an article, without those that it was shared with later.

    An editor shares an article by adding an edition, and a source by bringing its URL.
    """
    present = document.get("editions", ())
    given = document.get("held", {}).get("editions") or present
    owners = [name for name in outside(shared_with(document), given) if may_see([name], present)]
    return owners or list(present)


def shared_with(document: Document) -> list[str]:
    """Returns the editions that an article is in only because their sources bring it too."""
    return [name for names in document.get("shared_with", {}).values() for name in names]


def chosen(bound: Collection[str], names: Iterable[str] | None) -> list[str]:
    """Returns the editions for something that is being made: those named, or else the maker's own.

    Raises PermissionDenied if one isn't the maker's, and UserError if one is no valid name.
    """
    editions = _valid(list(names or ())) or sorted(bound)
    if not may_change(bound, editions):
        raise PermissionDenied(f"You can name only your own editions: {in_words(bound)}.")
    return editions


def in_words(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))


def _valid(names: list[str]) -> list[str]:
    if not all(name.strip() for name in names):
        raise UserError("An edition needs a name.")
    try:
        cleaned = clean(ARTICLES["editions"], names)
    except ValueError as error:
        raise UserError(f"The list of editions {error}.") from None
    return distinct(cleaned) if isinstance(cleaned, list) else []
