"""Finds an article's category, story, vector and neighbours, in the form that the engine takes."""

from typing import TypedDict

import numpy as np

from newsrec.text.categories import suggest_category
from newsrec.text.collection import Collection
from newsrec_core.arrays import Floats, numbers
from newsrec_core.article import DIMENSIONS, NEIGHBOURS, VECTOR_SCALE

# Stored with each analysis. Raising it has every stored article analysed again.
METHOD = 2
# Below this, two articles have only incidental words in common.
_MIN_SCORE = 0.1


class Analysis(TypedDict):
    # None if the article has a category, or its neighbours don't agree on one.
    category: str | None
    story: int
    vector: bytes
    neighbours: bytes


def analyse(collection: Collection, number: int) -> Analysis:
    """Returns an article's analysis. Put its whole batch in first, then go in publishing order."""
    document = collection.documents[number]
    if not document.terms:
        return Analysis(category=None, story=0, vector=b"", neighbours=b"")
    neighbours = collection.neighbours(number)
    votes = [(collection.documents[other].category, score) for other, score in neighbours.items()]
    of_original = collection.originals[document.copy_set].category
    near = numbers(other for other, score in neighbours.items() if score >= _MIN_SCORE)
    return Analysis(
        category=None if document.category else of_original or suggest_category(votes),
        story=collection.story(number),
        vector=_packed(collection.index.subject(document.copy_set)),
        neighbours=near[:NEIGHBOURS].tobytes(),
    )


def _packed(subject: Floats) -> bytes:
    """Returns a vector in the engine's form. Its places are hashes, so they may be added up."""
    short = subject.reshape(-1, DIMENSIONS).sum(axis=0)
    return bytes(np.rint(VECTOR_SCALE * short / (np.linalg.norm(short) or 1)).astype(np.int8))
