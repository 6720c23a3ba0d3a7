"""Finds the story that an article belongs to: different pieces on one event."""

from collections.abc import Mapping

import numpy as np

from newsrec.text.document import Document
from newsrec.text.index import TextIndex
from newsrec_core.time import DAY

_RADIUS = 3 * DAY
_MIN_COSINE = 0.3
# Without a tie to the first piece, a chain of similar pairs would swallow a whole topic.
_MIN_COSINE_TO_FIRST = 0.2
# Two headlines can be close by cosine on the strength of one word.
_MIN_SHARED_WORDS = 3


def find_story(
    article: Document,
    index: TextIndex,
    documents: Mapping[int, Document],
    stories: Mapping[int, int],
) -> int | None:
    """Returns the story of the closest neighbour that has one and tells of the same event.

    A story is named by the copy set of its first piece, and takes others for three days around it.
    The index and both mappings are keyed by copy set.
    """
    others = [number for number in index.graph.neighbours(article.copy_set) if number in stories]
    cosines = index.cosines(article.copy_set, others)
    for place in np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= _MIN_COSINE)]:
        other = documents[others[place]]
        story = stories[other.copy_set]
        first = documents[story] if story in index else other
        if (
            abs(article.published_at - first.published_at) <= _RADIUS
            and index.cosines(article.copy_set, [first.copy_set])[0] >= _MIN_COSINE_TO_FIRST
            and len(np.intersect1d(article.terms.words, other.terms.words)) >= _MIN_SHARED_WORDS
        ):
            return story
    return None
