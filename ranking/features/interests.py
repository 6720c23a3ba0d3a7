"""How an article's category, publisher, tags and keywords stand to the reader's interests."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.interest import LONG_TERM

SUBJECT = "The reader's interests"
NAMES = (
    "category_recent",
    "category_long_term",
    "publisher_recent",
    "publisher_long_term",
    "category_reads",
    "reads_since_category",
    "category_against_site",  # the reader's reads in it, against an average reader's
    "tag_interest",  # the reader's share of interest in its best tag, and its average one
    "tags_interest",
    "keyword_interest",
    "keywords_interest",
)
LATEST_ACTS = 100
_NEVER = 1000  # in place of a number of reads since
_CELLS = 8192  # that tags share by their code


def rows(context: Context, articles: Numbers) -> Floats:
    if not len(context.acted_on):
        return np.zeros((len(NAMES), len(articles)), np.float32)
    catalogue = context.catalogue
    category, publisher = catalogue.category.of, catalogue.publisher.of
    categories = len(catalogue.category.values)
    acted_on, weights = context.acted_on[-LATEST_ACTS:], context.interest[LONG_TERM, -LATEST_ACTS:]
    parts = (
        context.categories.shares.take(category[articles], axis=1),
        context.publishers.shares.take(publisher[articles], axis=1),
        _categories(articles, context.reads, category, categories, context.meters.recent),
        _subjects(articles, acted_on, weights, catalogue.tags),
        _subjects(articles, acted_on, weights, catalogue.keywords),
    )
    return np.concatenate(parts, dtype=np.float32)


@njit(cache=True)
def _categories(
    articles: Numbers, reads: Numbers, category: Numbers, size: int, recent: Floats
) -> Floats:
    sums = np.zeros((3, size))
    count, nearness, usual = sums[0], sums[1], sums[2]
    for back, read in enumerate(reads):
        count[category[read]] += 1
        nearness[category[read]] = max(nearness[category[read]], _NEVER - back)
    for article in articles:
        usual[category[article]] += len(reads) * recent[article, -1] / (recent[0, -1] + 1)
    table = np.zeros((3, len(articles)))
    for column, article in enumerate(articles):
        code = category[article]
        table[0, column], table[1, column] = count[code], _NEVER - nearness[code]
        table[2, column] = (count[code] + 1) / (usual[code] + 1)
    return table


@njit(cache=True)
def _subjects(articles: Numbers, acted_on: Numbers, weights: Floats, codes: Numbers) -> Floats:
    interest, total = np.zeros(_CELLS, np.float32), np.abs(weights).sum() + 1
    for index, article in enumerate(acted_on):
        for code in codes[article]:
            interest[code % _CELLS] += (code != 0) * weights[index] / total
    table = np.zeros((2, len(articles)))
    for column, article in enumerate(articles):
        best, summed, count = 0.0, 0.0, 0
        for code in codes[article]:
            if code:
                best = max(best, interest[code % _CELLS])
                summed, count = summed + interest[code % _CELLS], count + 1
        table[0, column], table[1, column] = best, summed / max(count, 1)
    return table
