"""The best of the newest articles from the reader's favourite categories and publishers."""

import numpy as np

from newsrec_core.arrays import Numbers, interleaved
from newsrec_core.article import Facet
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source

FAVOURITES = 3
CHOSEN = 12
NEWEST = 60


def _best_on_shelf(context: Context, facet: Facet, value: str) -> Numbers:
    time = context.query.time
    newest = context.catalogue.shelf(facet, value).as_of(time)[:NEWEST]
    reads = context.meters.reads(newest, time)
    return newest[np.argsort(-reads[-2], kind="stable")]  # unread ones stay newest first


def _best_on_shelves(context: Context, facet: Facet, favourites: list[str]) -> Numbers:
    """Those that the reader turned up come first."""
    chosen = [choice.value for choice in context.choices("up") if choice.facet == facet]
    values = dict.fromkeys([*chosen[:CHOSEN], *favourites])
    return interleaved([_best_on_shelf(context, facet, value) for value in values])


def recall_categories(context: Context) -> Numbers:
    names = context.catalogue.category.values
    favourites = context.categories.favourites[:FAVOURITES].tolist()
    codes = list(dict.fromkeys([*context.endorsed, *favourites]))[: FAVOURITES + 1]
    return _best_on_shelves(context, "category", [names[code] for code in codes])


def recall_publishers(context: Context) -> Numbers:
    names, codes = context.catalogue.publisher.values, context.publishers.favourites[:FAVOURITES]
    return _best_on_shelves(context, "publisher", [names[code] for code in codes])


CATEGORIES = Source(
    Reason("category", "From your interest in {category}"), quota=20, recall=recall_categories
)
PUBLISHERS = Source(
    Reason("publisher", "From your interest in {publisher}"), quota=10, recall=recall_publishers
)
