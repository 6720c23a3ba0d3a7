"""Features of how near an article's text is to the reader's history. They need no clicks."""

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.article import DIMENSIONS, VECTOR_SCALE
from newsrec_core.context import Context
from newsrec_core.interest import LONG_TERM
from newsrec_core.kernel import kernel

SUBJECT = "The text"
NAMES = ("text_like_last", "text_like_history", "story_interest")
LATEST_ACTS = 50


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if not len(context.acted_on):
        return
    catalogue = context.catalogue
    last = context.reads.item(0) if len(context.reads) else 0
    acted_on, weights = context.acted_on[-LATEST_ACTS:], context.interest[LONG_TERM, -LATEST_ACTS:]
    _fill(articles, last, acted_on, weights, catalogue.vectors, catalogue.story, table)


@kernel(fastmath=True)
def _fill(
    articles: Numbers,
    last: int,
    acted_on: Numbers,
    weights: Floats,
    vectors: NDArray[np.int8],
    story: Numbers,
    table: Floats,
) -> None:
    taste = np.zeros(DIMENSIONS, np.float32)
    for index, article in enumerate(acted_on):
        for dimension in range(DIMENSIONS):
            taste[dimension] += weights[index] * vectors[article, dimension]
    length = max(np.sqrt((taste * taste).sum()), VECTOR_SCALE)
    for column, article in enumerate(articles):
        like_last = like_history = np.float32(0)
        for dimension in range(DIMENSIONS):
            value = np.float32(vectors[article, dimension])
            like_last += value * np.float32(vectors[last, dimension])
            like_history += value * taste[dimension]
        table[0, column] = like_last / VECTOR_SCALE**2
        table[1, column] = like_history / VECTOR_SCALE / length
        for index in range(len(acted_on) if story[article] else 0):
            if story[article] == story[acted_on[index]]:
                table[2, column] += weights[index]
