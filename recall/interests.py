"""The best of the newest articles from the reader's favourite categories and publishers."""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers, interleaved
from newsrec_core.article import Facet
from newsrec_core.article_counters import HALF_LIVES, decayed_one
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.ordering import highest_first
from newsrec_core.slate import Reason
from newsrec_core.source import Source

FAVOURITES = 3
CHOSEN = 12
NEWEST = 60
_LATELY = list(HALF_LIVES).index("2h")


def _best_with_label(context: Context, facet: Facet, value: str) -> Numbers:
    dated, counters = context.catalogue.by_label(facet, value), context.article_counters
    return _most_read(
        dated.articles, dated.negated_times, counters.recent, counters.last_read, context.query.time
    )


@kernel()
def _most_read(
    articles: Numbers, negated_times: Integers, recent: Floats, last_read: Integers, time: int
) -> Numbers:
    """Returns a list's newest articles, the most read first. Unread ones stay newest first."""
    newest = articles[np.searchsorted(negated_times, -time) :][:NEWEST]
    places, reads = np.empty_like(newest), np.empty(len(newest))
    for place, article in enumerate(newest):
        places[place], reads[place] = place, decayed_one(recent, last_read, article, _LATELY, time)
    order = highest_first(reads, places)
    for rank, place in enumerate(order):
        order[rank] = newest[place]
    return order


def _best_with_labels(context: Context, facet: Facet, favourites: list[str]) -> Numbers:
    """Interleaves the best articles of each value, first of those that the reader turned up."""
    chosen = [choice.value for choice in context.choices("up") if choice.facet == facet]
    values = dict.fromkeys([*chosen[:CHOSEN], *favourites])
    return interleaved([_best_with_label(context, facet, value) for value in values])


def recall_categories(context: Context) -> Numbers:
    names = context.catalogue.category.values
    favourites = context.tastes.categories.favourites[:FAVOURITES].tolist()
    codes = list(dict.fromkeys([*context.tastes.endorsed, *favourites]))[: FAVOURITES + 1]
    return _best_with_labels(context, "category", [names[code] for code in codes])


def recall_publishers(context: Context) -> Numbers:
    names = context.catalogue.publisher.values
    codes = context.tastes.publishers.favourites[:FAVOURITES].tolist()
    return _best_with_labels(context, "publisher", [names[code] for code in codes])


CATEGORIES = Source(
    Reason("category", "From your interest in {category}"), quota=20, recall=recall_categories
)
PUBLISHERS = Source(
    Reason("publisher", "From your interest in {publisher}"), quota=10, recall=recall_publishers
)
