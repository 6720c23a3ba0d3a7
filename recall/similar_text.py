"""Recalls the articles whose text is closest to the reader's taste, clicked or not."""

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source
from newsrec_core.time import HOUR

# A page compares this many of the newest articles, of the older ones and of the evergreen ones.
# Where there are more of the last two, each hour takes the next so many.
NEWEST, OLDER, EVERGREEN = 2000, 2000, 1000
LAST_READS = 5  # whose neighbours are compared too, however old
LEAST_CLOSENESS = 0.2
LENGTH = 100


def recall(context: Context) -> Numbers:
    if (taste := context.tastes.text) is None:
        return NO_NUMBERS
    articles = _compared(context)
    articles = context.eligibility.first(articles, len(articles))
    _, timely = taste.closeness(context.catalogue, articles, context.query.time)
    standing = context.catalogue.expires[articles] > context.query.time
    close = np.flatnonzero((timely >= LEAST_CLOSENESS) & standing)
    return articles[close[np.argsort(-timely[close], kind="stable")[:LENGTH]]]


def _compared(context: Context) -> Numbers:
    catalogue, time = context.catalogue, context.query.time
    everything = catalogue.newest(time, context.query.max_age)
    if len(everything) <= NEWEST + OLDER:
        return everything
    parts = (
        everything[:NEWEST],
        _this_hours(everything[NEWEST:], OLDER, time),
        _this_hours(catalogue.by_label("kind", "evergreen").as_of(time), EVERGREEN, time),
        catalogue.known(catalogue.neighbours[context.reads[:LAST_READS]].ravel()),
    )
    return np.concatenate(parts)


def _this_hours(articles: Numbers, most: int, time: int) -> Numbers:
    start = time // HOUR % (-(-len(articles) // most) or 1) * most
    return articles[start : start + most]


SIMILAR_TEXT = Source(Reason("similar_text", "On a subject you read about"), 25, recall)
