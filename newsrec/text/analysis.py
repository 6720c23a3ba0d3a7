"""All that the collection can say about one of its articles."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsrec.text.categories import suggest_category
from newsrec.text.collection import Collection
from newsrec.text.keywords import keywords
from newsrec.text.projection import project


@dataclass(frozen=True, eq=False)
class Analysis:
    keywords: Mapping[str, float]
    # None if the article has a category, or its neighbours don't agree on one.
    suggested_category: str | None
    story: int
    vector: NDArray[np.float16]
    neighbours: Mapping[int, float]


def analyse(collection: Collection, number: int, title: str, body: str) -> Analysis:
    """Put a batch of articles in the collection, then analyse them in order of publication."""
    document, neighbours = collection.documents[number], collection.neighbours(number)
    votes = ((collection.documents[other].category, score) for other, score in neighbours.items())
    of_original = collection.originals[document.copy_set].category
    return Analysis(
        keywords=keywords(title, body, collection.index.frequencies),
        suggested_category=None if document.category else of_original or suggest_category(votes),
        story=collection.story(number),
        vector=project(*collection.index.context(document.copy_set)),
        neighbours=neighbours,
    )
