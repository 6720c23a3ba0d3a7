"""An article as the desk's tables show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from django.http import Http404

from newsrec.pages.site_cache import SiteCache
from newsrec.reports.site import ratio
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec_core.arrays import numbers
from newsrec_core.article import Article
from newsrec_core.article_counters import CLICKS, READS, SERVINGS

State: TypeAlias = Literal["live", "scheduled", "expired", "withdrawn"]


@dataclass(frozen=True)
class Row:
    article: Article
    title: str
    state: State
    corrected: bool
    retracted: bool
    hot_value: float
    served: int
    reads: int
    click_rate: float | None


def rows_for(wanted: Iterable[int], site_cache: SiteCache, now: int) -> list[Row]:
    """Returns the articles' rows in order, from MongoDB so that the latest edit is in them."""
    order = list(wanted)
    found = {document["number"]: document for document in articles.by_number(order)}
    found = {number: each for number, each in found.items() if "joined_to" not in each}
    return [row_of(found[number], site_cache, now) for number in order if number in found]


def row_of(document: Document, site_cache: SiteCache, now: int) -> Row:
    article, snapshot = articles.facts(document), site_cache.snapshot
    counters, number = snapshot.counters.by_article, article.number
    served = clicks = reads = 0
    if number < len(counters.served):
        served, clicks, reads = counters.unweighted[number, [SERVINGS, CLICKS, READS]].tolist()
    return Row(
        article=article,
        title=document["title"],
        state=_state(article, now),
        corrected="notices" in document,
        retracted="retraction" in document,
        hot_value=float(snapshot.hot.values_of(numbers([number]))[0]),
        served=served,
        reads=reads,
        click_rate=ratio(min(clicks, served), served),
    )


def _state(article: Article, now: int) -> State:
    if article.withdrawn:
        return "withdrawn"
    if article.expires_at <= now:
        return "expired"
    return "scheduled" if article.published_at > now else "live"


def document_or_404(number: int) -> Document:
    if not (found := articles.standing_for(number)):
        raise Http404
    return found


def numbers_in(texts: Iterable[str]) -> list[int]:
    """Returns the article numbers among a request's values, each once."""
    return list(dict.fromkeys(int(text) for text in texts if text.isdecimal() and len(text) < 10))
