"""The best of the newest articles in the reader's favourite categories, and by their publishers."""

import numpy as np

from newsrec_core.arrays import Numbers, interleaved
from newsrec_core.article import Facet
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source

FAVOURITES = 3
NEWEST = 60


def _best_on_shelf(context: Context, facet: Facet, value: str) -> Numbers:
    time = context.query.time
    newest = context.catalogue.shelf(facet, value).as_of(time)[:NEWEST]
    reads = context.meters.reads(newest, time)
    return newest[np.argsort(-reads[-2], kind="stable")]  # unread ones stay newest first


def recall_categories(context: Context) -> Numbers:
    names = context.catalogue.category.values
    favourites = context.categories.favourites[:FAVOURITES].tolist()
    codes = list(dict.fromkeys([*context.endorsed, *favourites]))[: FAVOURITES + 1]
    return interleaved([_best_on_shelf(context, "category", names[code]) for code in codes])


def recall_publishers(context: Context) -> Numbers:
    names, codes = context.catalogue.publisher.values, context.publishers.favourites[:FAVOURITES]
    return interleaved([_best_on_shelf(context, "publisher", names[code]) for code in codes])


CATEGORIES = Source(
    Reason("category", "From your interest in {category}"), quota=20, recall=recall_categories
)
PUBLISHERS = Source(
    Reason("publisher", "From your interest in {publisher}"), quota=10, recall=recall_publishers
)
