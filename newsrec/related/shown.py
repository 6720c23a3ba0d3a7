"""What is shown of an article's stored list, at one moment and to one reader."""

from itertools import chain

import numpy as np

from newsrec.engine import FILTERS
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.context import Context
from ranking.filters import matching
from ranking.rerank import one_of_each


def related_to(article: Article, stored: Numbers, context: Context) -> Numbers:
    """A list that is missing or short goes on with text neighbours, then with the newest.

    The stored list may be seconds old, so every promise is checked here, last.
    """
    catalogue, query = context.catalogue, context.query
    sources = (
        stored,
        np.frombuffer(article.neighbours, np.int32),
        catalogue.shelf("category", article.category.casefold()).as_of(query.time),
        catalogue.everything.as_of(query.time),
    )
    own_set, shown = article.copy_of or article.number, numbers()
    for part in chain.from_iterable(matching(context, each, FILTERS) for each in sources):
        others = part[(catalogue.copy_set[part] != own_set) & (part != article.number)]
        shown = one_of_each(np.concatenate((shown, others)), catalogue)
        if len(shown) >= query.limit:
            break
    return shown[: query.limit]
