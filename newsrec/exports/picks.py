"""Chooses one reader's picks for a file or a feed.

Unlike a page, a short list isn't made up with other languages, nor with what newsletters have sent.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from exposure.record import Exposure
from exposure.served import of_newsletters
from newsrec import engine
from newsrec.policy.variants import Treatment
from newsrec_core.arrays import Mask, Numbers, numbers
from newsrec_core.query import Query
from newsrec_core.slate import Pick
from ranking import filters
from ranking.rerank import one_of_each


def personal(query: Query, treatment: Treatment, sent: Sequence[Exposure]) -> list[Pick]:
    """Returns the reader's next personal page, without the articles of these newsletters."""
    if sent:
        servings, articles = of_newsletters(sent), treatment.snapshot.catalogue.articles
        ids = {articles[n].id for n in servings["article"].tolist() if n in articles}
        # As servings they keep their copies away, and as ids they stay out if the page starts over.
        reader = replace(query.reader, served=np.concatenate((query.reader.served, servings)))
        query = replace(query, reader=reader, exclude=query.exclude | ids)
    slate, _ = engine.recommend(query, treatment.snapshot, treatment.policy)
    return list(compress(slate.picks, suitable(numbers(slate.articles), query, treatment, sent)))


def suitable(
    articles: Numbers, query: Query, treatment: Treatment, sent: Sequence[Exposure]
) -> Mask:
    """Returns which articles of a list the reader may get. Of copies, only the first counts."""
    context = engine.context_for(query, treatment.snapshot, treatment.policy)
    unsent = filters.any_of(numbers(item[0] for each in sent for item in each.items), "sent")
    allowed = (*engine.FILTERS, filters.foreign, unsent)
    kept = filters.keep(context, context.catalogue.known(articles), allowed)
    return np.isin(articles, one_of_each(kept, context.catalogue))
