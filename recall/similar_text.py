"""Recalls the articles whose text is closest to the reader's taste, clicked or not."""

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Floats, Integers, Numbers
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.ordering import highest_first
from newsrec_core.slate import Reason
from newsrec_core.source import Source
from newsrec_core.time import HOUR

# A page compares this many of the newest articles, of the older ones and of the evergreen ones.
# Where there are more of the last two, each hour takes the next so many.
NEWEST, OLDER, EVERGREEN = 2000, 2000, 1000
LAST_READS = 5  # whose neighbours are compared too, however old
LEAST_CLOSENESS = 0.2
LENGTH = 100
_BINS = 256


def recall(context: Context) -> Numbers:
    if (taste := context.tastes.text) is None:
        return NO_NUMBERS
    articles, catalogue, time = _compared(context), context.catalogue, context.query.time
    articles = context.eligibility.first(articles, len(articles))
    _, timely = taste.closeness(catalogue, articles, time)
    return _closest(articles, timely, catalogue.expires, time)


@kernel()
def _closest(articles: Numbers, closeness: Floats, expires: Integers, time: int) -> Numbers:
    """Returns the closest articles that haven't expired, in order; of two alike, the earlier.

    A histogram first shows how close an article must be, so that few are sorted.
    """
    counts = np.zeros(_BINS + 1, np.int32)
    for place, value in enumerate(closeness):
        if value >= LEAST_CLOSENESS and expires[articles[place]] > time:
            counts[min(int(value * _BINS), _BINS)] += 1
    least, enough = _BINS, counts[_BINS]
    while least and enough < LENGTH:
        least -= 1
        enough += counts[least]
    values, places, count = np.empty(len(articles)), np.empty_like(articles), 0
    for place, value in enumerate(closeness):
        if value >= max(LEAST_CLOSENESS, least / _BINS) and expires[articles[place]] > time:
            values[count], places[count], count = value, place, count + 1
    closest = highest_first(values[:count], places[:count])[:LENGTH]
    for rank, place in enumerate(closest):
        closest[rank] = articles[place]
    return closest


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
