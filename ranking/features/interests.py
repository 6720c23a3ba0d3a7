"""Features of the reader's interest in an article's category, publisher, tags and keywords."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.catalogue import SUBJECTS
from newsrec_core.context import Context
from newsrec_core.int_set import cell_of, int_set_for
from newsrec_core.interest import LONG_TERM, RECENT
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


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if not len(context.acted_on):
        return
    catalogue, tastes = context.catalogue, context.tastes
    category, recent = catalogue.category, context.article_counters.recent
    shares = tastes.categories.shares, tastes.publishers.shares
    _shares(articles, (category.of, catalogue.publisher.of), shares, table)
    _categories(articles, context.reads, category.of, len(category.values), recent, table[4:7])
    subjects = catalogue.tags, catalogue.keywords
    _subjects(articles, context.acted_on, tastes.weights, subjects, table[7:])


@kernel()
def _shares(
    articles: Numbers, codes: tuple[Numbers, ...], shares: tuple[Floats, ...], table: Floats
) -> None:
    for facet in range(len(codes)):
        code_of, by_code = codes[facet], shares[facet]
        for column, article in enumerate(articles):
            for span in (RECENT, LONG_TERM):
                table[2 * facet + span, column] = by_code[span, code_of[article]]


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
    articles: Numbers, acted_on: Numbers, weights: Floats, kinds: tuple[Numbers, ...], table: Floats
) -> None:
    """Fills two rows for each kind of subject."""
    latest, total = range(max(0, len(acted_on) - LATEST_ACTS), len(acted_on)), 1.0
    for index in latest:
        total += abs(weights[LONG_TERM, index])
    for kind, codes in enumerate(kinds):
        cells = int_set_for(SUBJECTS * len(latest))
        interest = np.zeros(len(cells), np.float32)  # by cell, so 0 for any other subject
        for index in latest:
            for place in range(SUBJECTS):
                code = codes[acted_on[index], place]
                if code:
                    cell = cell_of(cells, code)
                    cells[cell] = code
                    interest[cell] += weights[LONG_TERM, index] / total
        for column, article in enumerate(articles):
            best, summed, count = 0.0, 0.0, 0
            for place in range(SUBJECTS):
                code = codes[article, place]
                if code:
                    share = interest[cell_of(cells, code)]
                    best, summed, count = max(best, share), summed + share, count + 1
            table[2 * kind, column], table[2 * kind + 1, column] = best, summed / max(count, 1)
