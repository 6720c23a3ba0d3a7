"""Features of how near an article's text is to the reader's history. They need no clicks."""

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.article import VECTOR_SCALE
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.interest import LONG_TERM
from newsrec_core.kernel import kernel
from newsrec_core.text_taste import LATEST_ACTS, TextTaste, dot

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
    catalogue = context.catalogue
    last = context.reads.item(0) if len(context.reads) else 0
    acted_on, weights = context.acted_on[-LATEST_ACTS:], context.interest[LONG_TERM, -LATEST_ACTS:]
    _fill(articles, last, acted_on, weights, catalogue.vectors, catalogue.story, table)
    if taste := TextTaste.of(context):
        table[2:4], table[4] = taste.closeness(context, articles), taste.evidence
    if context.act_counts[EventType.DISLIKE] and (distaste := TextTaste.of(context, dislikes=True)):
        table[2:4] -= distaste.evidence * distaste.closeness(context, articles)[0].clip(min=0)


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
    for column, article in enumerate(articles):
        table[0, column] = dot(vectors[article], vectors[last]) / VECTOR_SCALE**2
        for index in range(len(acted_on) if story[article] else 0):
            if story[article] == story[acted_on[index]]:
                table[1, column] += weights[index]
