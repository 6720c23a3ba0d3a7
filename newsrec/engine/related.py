"""An article's stored related list, filtered for one reader at one moment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from newsrec.engine.lists import FILTERS, by_date, finished, first_of, passing
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.article import VECTOR_SCALE, Article
from newsrec_core.context import Context
from newsrec_core.query import Query
from newsrec_core.slate import Pick, Reason, Removal
from ranking import filters, steering
from ranking.filters import Filter

RELATED = Reason("related", "From elsewhere on the site")
COMPARED = 1000  # of an edition's newest articles, when a stored list has too few of them
LEAST_COSINE = 0.2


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

    def sources() -> Iterator[Numbers]:
        yield steering.reweighed(context, stored)
        yield steering.reweighed(context, np.frombuffer(article.neighbours, np.int32))
        if query.editions:
            yield steering.reweighed(context, _nearest_in_editions(article, context))
        yield catalogue.by_label("category", article.category.casefold()).as_of(query.time)
        yield everything

    wanted = steering.unburied(context, allowed)
    parts = chain.from_iterable(passing(context, each, wanted) for each in sources())
    shown = first_of(context, parts, query.limit)[: query.limit]
    picks = tuple(Pick(other, RELATED) for other in shown.tolist())
    return steering.steered(context, picks, allowed, everything) if context.rules else picks


def _nearest_in_editions(article: Article, context: Context) -> Numbers:
    """Returns the page's editions' articles that are close to this one in text, the closest first.

    Stored lists are the whole site's, so a large title's articles crowd a small one's out of them.
    """
    catalogue, query = context.catalogue, context.query
    if not article.vector:
        return numbers()
    everything = catalogue.everything.as_of(query.time)
    theirs = everything[catalogue.having("edition", query.editions)[everything]][:COMPARED]
    own = np.frombuffer(article.vector, np.int8).astype(np.float32)
    cosines = catalogue.vectors[theirs] @ own / VECTOR_SCALE**2
    close = np.flatnonzero(cosines >= LEAST_COSINE)
    return theirs[close[np.argsort(-cosines[close], kind="stable")]]
