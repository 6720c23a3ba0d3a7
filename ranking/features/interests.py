"""Features of the reader's interest in an article's category, publisher, tags and keywords."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.catalogue import SUBJECTS
from newsrec_core.context import Context
from newsrec_core.interest import LONG_TERM
from newsrec_core.kernel import kernel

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


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if not len(context.acted_on):
        return
    catalogue, category = context.catalogue, context.catalogue.category
    _shares(articles, category.of, context.categories.shares, table[:2])
    _shares(articles, catalogue.publisher.of, context.publishers.shares, table[2:4])
    recent = context.article_counters.recent
    _categories(articles, context.reads, category.of, len(category.values), recent, table[4:7])
    acted_on, weights = context.acted_on[-LATEST_ACTS:], context.interest[LONG_TERM, -LATEST_ACTS:]
    _subjects(articles, acted_on, weights, catalogue.tags, table[7:9])
    _subjects(articles, acted_on, weights, catalogue.keywords, table[9:])


@kernel()
def _shares(articles: Numbers, code_of: Numbers, shares: Floats, table: Floats) -> None:
    for column, article in enumerate(articles):
        for row in range(len(shares)):
            table[row, column] = shares[row, code_of[article]]


@kernel()
def _categories(
    articles: Numbers, reads: Numbers, category: Numbers, size: int, recent: Floats, table: Floats
) -> None:
    sums = np.zeros((3, size))
    count, nearness, usual = sums[0], sums[1], sums[2]
    for back, read in enumerate(reads):
        count[category[read]] += 1
        nearness[category[read]] = max(nearness[category[read]], _NEVER - back)
    for article in articles:
        usual[category[article]] += len(reads) * recent[article, -1] / (recent[0, -1] + 1)
    for column, article in enumerate(articles):
        code = category[article]
        table[0, column], table[1, column] = count[code], _NEVER - nearness[code]
        table[2, column] = (count[code] + 1) / (usual[code] + 1)


@kernel()
def _subjects(
    articles: Numbers, acted_on: Numbers, weights: Floats, codes: Numbers, table: Floats
) -> None:
    interest, total = np.zeros(_CELLS, np.float32), np.abs(weights).sum() + 1
    for index, article in enumerate(acted_on):
        for place in range(SUBJECTS):
            code = codes[article, place]
            if code:
                interest[code % _CELLS] += weights[index] / total
    for column, article in enumerate(articles):
        best, summed, count = 0.0, 0.0, 0
        for place in range(SUBJECTS):
            code = codes[article, place]
            if code:
                best = max(best, interest[code % _CELLS])
                summed, count = summed + interest[code % _CELLS], count + 1
        table[0, column], table[1, column] = best, summed / max(count, 1)
