"""The editions that a person at the desk can choose among, and the articles that they may see."""

from collections.abc import Iterable

from django.http import HttpRequest

from newsrec.articles.editions import distinct, may_change, may_see, owners_of
from newsrec.models import ApiKey, FeedSource, Member, StoredRule
from newsrec.storage.mongo import Document
from newsrec.web.desk.rights import actor_of, bound_to
from newsrec.web.state import site_cache_of
from newsrec_core.arrays import Numbers
from newsrec_core.article import Facet
from newsrec_core.catalogue import Catalogue


def known_editions(request: HttpRequest) -> list[str]:
    """Returns the user's editions or, if they are bound to none, all that anything names."""
    if own := actor_of(request).editions:
        return sorted(own, key=str.casefold)
    catalogue, names = site_cache_of(request).snapshot.catalogue, list[str]()
    for rows in (
        ApiKey.objects.filter(revoked_at=None),
        FeedSource.objects,
        Member.objects,
        StoredRule.objects,
    ):
        names += (name for each in rows.values_list("editions", flat=True) for name in each)
    for (facet, _), dated in catalogue.label_lists.items():
        if facet == "edition" and len(dated.articles):
            names += catalogue.articles[dated.articles[0]].editions
    return sorted(distinct(names), key=str.casefold)


def editions_shown(request: HttpRequest, chosen: str = "") -> frozenset[str]:
    """Returns the casefolded editions to show: the chosen one if the user may, or else theirs."""
    bound = bound_to(request)
    return frozenset([chosen.casefold()]) if chosen and may_see(bound, [chosen]) else bound


def as_filter(editions: frozenset[str]) -> dict[Facet, frozenset[str]]:
    """Returns the labels of a query for a page of these editions."""
    return {"edition": editions} if editions else {}


def within(editions: frozenset[str], articles: Numbers, catalogue: Catalogue) -> Numbers:
    """Returns those of the articles that are in one of the editions and aren't withdrawn.

    With no editions, it returns them all.
    """
    if not editions:
        return articles
    return articles[catalogue.having("edition", editions)[catalogue.known(articles)]]


def visible(request: HttpRequest, documents: Iterable[Document]) -> list[Document]:
    bound = bound_to(request)
    return [each for each in documents if may_see(bound, each.get("editions", ()))]


def visible_ids(request: HttpRequest, ids: Iterable[str]) -> list[str]:
    """Returns the ids without those of other editions' articles. An id that none has is kept."""
    catalogue, bound = site_cache_of(request).snapshot.catalogue, bound_to(request)
    found = ((id, catalogue.articles.get(catalogue.number_of.get(id, 0))) for id in ids)
    return [id for id, article in found if article is None or article.belongs_to(bound)]


def is_own(request: HttpRequest, document: Document) -> bool:
    """Returns whether an article is the user's editions' to change."""
    return may_change(bound_to(request), owners_of(document))
