"""An article's stored related list, filtered for one reader at one moment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from newsrec.engine.lists import FILTERS, by_date, finished, first_of, passing
from newsrec_core.arrays import Numbers
from newsrec_core.article import Article
from newsrec_core.context import Context
from newsrec_core.query import Query
from newsrec_core.slate import Pick, Reason, Removal
from ranking import filters, steering
from ranking.filters import Filter

RELATED = Reason("related", "From elsewhere on the site")


def related_to(article: Article, stored: Numbers, context: Context) -> tuple[Pick, ...]:
    """Returns an article's related picks: its stored list, text neighbours, then the newest."""
    context = context.for_list(beside(article, context.query), context.rules)
    allowed, fill = (*FILTERS, filters.foreign), partial(related_picks, article, stored)
    return finished(context, allowed, fill(context, allowed), fill)


def beside(article: Article, query: Query) -> Query:
    """Returns the query of a list beside an article. Whoever has that open reads its language."""
    if not article.written_in:
        return query
    return replace(query, asked_in=(*query.asked_in, article.written_in))


def related_picks(
    article: Article, stored: Numbers, context: Context, allowed: Sequence[Filter]
) -> tuple[Pick, ...]:
    """Returns the picks that pass. The stored list may be seconds old, so all is checked here."""
    catalogue, query = context.catalogue, context.query

    def itself(context: Context, others: Numbers) -> Iterator[Removal]:
        same = catalogue.copy_set[others] == (article.copy_of or article.number)
        yield Removal("the article itself", same | (others == article.number))

    allowed, everything = (*allowed, itself), by_date(context)
    sources = (
        steering.reweighed(context, stored),
        steering.reweighed(context, np.frombuffer(article.neighbours, np.int32)),
        catalogue.by_label("category", article.category.casefold()).as_of(query.time),
        everything,
    )
    wanted = steering.unburied(context, allowed)
    parts = chain.from_iterable(passing(context, each, wanted) for each in sources)
    shown = first_of(context, parts, query.limit)[: query.limit]
    picks = tuple(Pick(other, RELATED) for other in shown.tolist())
    return steering.steered(context, picks, allowed, everything) if context.rules else picks
