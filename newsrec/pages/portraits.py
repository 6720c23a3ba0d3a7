"""Builds portraits: an article's counts and hot value, and a reader's interests."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from exposure.history import Histories
from hotlist.values import hot_values
from newsrec.base.parts import in_parts
from newsrec.crowd import sponsored
from newsrec.policy.rule_cache import tuned_policy
from newsrec.storage.log import events, reader_counts
from newsrec.storage.log.event_rows import as_acts, owners
from newsrec.storage.mongo import Document
from newsrec_core.arrays import Records, numbers
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import WEIGHT_TO_EXCEED, EventType
from newsrec_core.interest import interest_weights
from newsrec_core.policy import Policy
from newsrec_core.time import HOUR

INTERESTS_KEPT = 20
COUNTED = {"reads": EventType.READ, "likes": EventType.LIKE, "collections": EventType.COLLECT}
_FACETS: dict[str, Callable[[Article], Sequence[str]]] = {
    "categories": lambda article: (article.category,),
    "publishers": lambda article: (article.publisher,),
    "keywords": lambda article: article.keywords,
}


def article_portraits(articles: Sequence[Article], time: int) -> list[Document]:
    readers, weighted = reader_counts.readers_by_type(
        numbers(article.number for article in articles)
    )
    weighted[[article.is_sponsored for article in articles]] = 0
    ages = time - np.array([article.last_news(time) for article in articles], np.int64)
    policy = tuned_policy()
    values = hot_values(weighted, np.maximum(ages, 0), policy)
    return [
        {
            "_id": article.id,
            "number": article.number,
            "category": article.category or None,
            "publisher": article.publisher or None,
            "keywords": article.keywords,
            "published_at": article.published_at,
            "dated_at": article.last_news(time),
            **{name: counts[kind] for name, kind in COUNTED.items()},
            "weighted": {name: weights[kind] for name, kind in COUNTED.items()},
            "hot_value": value if _may_be_hot(article, time, policy) else 0.0,
        }
        for article, counts, weights, value in zip(
            articles, readers.tolist(), weighted.tolist(), values.tolist(), strict=True
        )
    ]


def whole_histories(
    reader_ids: Sequence[str], *, for_crowd: bool = False
) -> Iterator[tuple[str, Records]]:
    """Yields each reader's acts from the whole log: all, or those that count for the crowd."""
    for part in in_parts(reader_ids):
        rows = events.of_readers(part)
        if for_crowd:
            rows = sponsored.left_out_of(rows).filter(pl.col("weight") > WEIGHT_TO_EXCEED)
        histories = Histories.of(as_acts(rows), owners(rows, part))
        yield from zip(part, histories.split(len(part)), strict=True)


def reader_interests(acts: Records, catalogue: Catalogue, time: int) -> Document:
    """Returns recent and long-term interest in categories, publishers and keywords, as shares."""
    read = (catalogue.articles.get(number) for number in acts["article"].tolist())
    # A preview's read may be reported, but a portrait mustn't tell of what isn't published yet.
    articles = [a if a and a.published_at <= time and not a.is_sponsored else None for a in read]
    recent, long_term = interest_weights(acts, time).tolist()
    return {"recent": _by_facet(articles, recent), "long_term": _by_facet(articles, long_term)}


def _may_be_hot(article: Article, time: int, policy: Policy) -> bool:
    young = time - article.last_news(time) <= policy.hot_window_hours * HOUR
    return young and article.stands_at(time)


def _by_facet(articles: list[Article | None], weights: list[float]) -> Document:
    # Below a hundredth of a read, an interest has faded.
    counted = [(a, w) for a, w in zip(articles, weights, strict=True) if a and abs(w) >= 0.01]
    interests = {}
    for facet, values_of in _FACETS.items():
        sums: dict[str, float] = defaultdict(float)
        for article, weight in counted:
            for value in values_of(article):
                sums[value] += weight
        liked = sorted((-sum_, value) for value, sum_ in sums.items() if value and sum_ > 0)
        total = sum(sum_ for sum_, _ in liked)
        interests[facet] = [
            {"value": value, "share": round(sum_ / total, 4)}
            for sum_, value in liked[:INTERESTS_KEPT]
        ]
    return interests
