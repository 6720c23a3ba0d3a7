"""Filters an article's stored related list for one reader, at one moment."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from newsrec.engine import FILTERS
from newsrec_core.arrays import Numbers
from newsrec_core.article import Article
from newsrec_core.context import Context
from newsrec_core.slate import Pick, Reason, Removal
from ranking import steering
from ranking.filters import matching
from ranking.rerank import shortlist_of

RELATED = Reason("related", "From elsewhere on the site")


def related_to(article: Article, stored: Numbers, context: Context) -> tuple[Pick, ...]:
    """Returns an article's related picks: its stored list, text neighbours, then the newest.

    The stored list may be seconds old, so every promise is checked here, last.
    """
    catalogue, query = context.catalogue, context.query

    def itself(context: Context, others: Numbers) -> Iterator[Removal]:
        same = catalogue.copy_set[others] == (article.copy_of or article.number)
        yield Removal("the article itself", same | (others == article.number))

    allowed, everything = (*FILTERS, itself), catalogue.everything.as_of(query.time)
    sources = (
        steering.reweighed(context, stored),
        steering.reweighed(context, np.frombuffer(article.neighbours, np.int32)),
        catalogue.by_label("category", article.category.casefold()).as_of(query.time),
        everything,
    )
    wanted = steering.unburied(context, allowed)
    parts = chain.from_iterable(matching(context, each, wanted) for each in sources)
    shown = shortlist_of(context, parts, query.limit)
    picks = tuple(Pick(other, RELATED) for other in shown[: query.limit].tolist())
    return steering.steered(context, picks, allowed, everything) if context.rules else picks
