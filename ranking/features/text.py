"""Features of how near an article's text is to the reader's history. They need no clicks."""

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article import VECTOR_SCALE
from newsrec_core.context import Context
from newsrec_core.interest import LONG_TERM
from newsrec_core.kernel import kernel
from newsrec_core.text_taste import LATEST_ACTS, dot

SUBJECT = "The text"
NAMES = (
    "text_like_last",
    "story_interest",
    "text_like_history",
    "text_like_history_for_its_age",
    "text_evidence",  # how much the reader has read that has a text
)


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if not len(context.acted_on):
        return
    catalogue, tastes, time = context.catalogue, context.tastes, context.query.time
    last = context.reads.item(0) if len(context.reads) else 0
    acts = context.acted_on, tastes.weights
    _fill(articles, last, *acts, catalogue.vectors, catalogue.story, table)
    if taste := tastes.text:
        table[2:4], table[4] = taste.closeness(catalogue, articles, time), taste.evidence
    if distaste := tastes.disliked_text:
        closeness, _ = distaste.closeness(catalogue, articles, time)
        table[2:4] -= distaste.evidence * closeness.clip(min=0)


@kernel()
def _fill(
    articles: Numbers,
    last: int,
    acted_on: Numbers,
    weights: Floats,
    vectors: NDArray[np.int8],
    story: Integers,
    table: Floats,
) -> None:
    latest, first = vectors[last], max(0, len(acted_on) - LATEST_ACTS)
    for column, article in enumerate(articles):
        table[0, column] = dot(vectors, article, latest) / VECTOR_SCALE**2
        for index in range(first, len(acted_on) if story[article] else 0):
            if story[article] == story[acted_on[index]]:
                table[1, column] += weights[LONG_TERM, index]
