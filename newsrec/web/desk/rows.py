"""An article as the desk's tables show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from django.http import Http404, HttpRequest

from newsrec.articles.corrections import notices_of
from newsrec.base import clock
from newsrec.reports.site import ratio
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.editions import is_own, visible
from newsrec.web.state import site_cache_of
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
    is_own: bool  # whether it is the user's editions' to change


def rows_for(request: HttpRequest, wanted: Iterable[int]) -> list[Row]:
    """Returns the rows that the user may see, in order, from MongoDB for the latest edits."""
    order = list(wanted)
    documents = visible(request, articles.by_number(order))
    found = {each["number"]: each for each in documents if "joined_to" not in each}
    return [row_of(request, found[number]) for number in order if number in found]


def row_of(request: HttpRequest, document: Document) -> Row:
    article, snapshot = articles.facts(document), site_cache_of(request).snapshot
    counters, number = snapshot.counters.by_article, article.number
    served = clicks = reads = 0
    if number < len(counters.served):
        served, clicks, reads = counters.unweighted[number, [SERVINGS, CLICKS, READS]].tolist()
    return Row(
        article=article,
        title=document["title"],
        state=_state(article, clock.now()),
        corrected=bool(notices_of(document)),
        retracted="retraction" in document,
        hot_value=float(snapshot.hot.values_of(numbers([number]))[0]),
        served=served,
        reads=reads,
        click_rate=ratio(min(clicks, served), served),
        is_own=is_own(request, document),
    )


def _state(article: Article, now: int) -> State:
    if article.withdrawn:
        return "withdrawn"
    if article.expires_at <= now:
        return "expired"
    return "scheduled" if article.published_at > now else "live"


def document_or_404(request: HttpRequest, number: int) -> Document:
    """Returns an article. Another edition's is as if it didn't exist."""
    if not (found := articles.standing_for(number)) or not visible(request, [found]):
        raise Http404
    return found


def numbers_in(texts: Iterable[str]) -> list[int]:
    """Returns the article numbers among a request's values, each once."""
    return list(dict.fromkeys(int(text) for text in texts if text.isdecimal() and len(text) < 10))
