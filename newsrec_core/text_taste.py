"""A reader's taste in subjects, from the texts of what they read and liked."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Floats, Integers, Mask, Numbers
from newsrec_core.article import DIMENSIONS, NEIGHBOURS, VECTOR_SCALE
from newsrec_core.catalogue import Catalogue
from newsrec_core.kernel import kernel
from newsrec_core.time import DAY

LATEST_ACTS = 50
PRIOR_ACTS = 2  # with so many reads, a taste is half believed
USUAL = 256  # of the newest articles, whose mean is what any reader would seem to like
# What age leaves of an article's closeness: this share at the least, and half of the rest by then.
ARCHIVE_SHARE, HALF_AGED = 0.75, 3 * DAY
_CELLS = 1 << 14  # that articles share by their number


class TextTaste(NamedTuple):
    """The direction of the reader's articles from the site's usual one, and the links to them.

    A short vector blurs, and a list of neighbours is sharp but misses much, so both are used.
    """

    direction: NDArray[np.int8]  # of length VECTOR_SCALE
    usual: float  # the cosine of an average article with it
    evidence: float  # from 0 to 1
    own: Floats  # by cell: an article's share of the reader's interest; 0 is for no article
    linked: Floats  # by cell: the same, passed on to those articles' neighbours

    @classmethod
    def of(
        cls, catalogue: Catalogue, acted_on: Numbers, weights: Floats, time: int
    ) -> "TextTaste | None":
        """Returns the taste that these acts show, or None if it rests on no text."""
        newest = catalogue.everything.as_of(time)[:USUAL]
        taste = cls(*_taste(acted_on, weights, newest, catalogue.vectors, catalogue.neighbours))
        return taste if taste.evidence else None

    def closeness(self, catalogue: Catalogue, articles: Numbers, time: int) -> Floats:
        """Returns each article's closeness, then the same allowing for age, as two rows.

        An unrelated article's is within about 0.2 of zero, and a close one's is over 0.4.
        """
        texts = catalogue.vectors, catalogue.neighbours
        return _closeness(self, articles, *texts, catalogue.dated(time), catalogue.evergreen, time)


@kernel(fastmath=True)
def _taste(
    acted_on: Numbers,
    interest: Floats,
    newest: Numbers,
    vectors: NDArray[np.int8],
    neighbours: Numbers,
) -> tuple[NDArray[np.int8], float, float, Floats, Floats]:
    taken, total = [(np.int32(0), 0.0)][:0], 0.0
    for index in range(len(acted_on) - 1, -1, -1):
        weight = interest[:, index].mean()
        if weight > 0 and len(taken) < LATEST_ACTS and _has_text(vectors, acted_on[index]):
            taken.append((acted_on[index], weight))
            total += weight
    cells = _CELLS if total else 0
    own, linked = np.zeros(cells, np.float32), np.zeros(cells, np.float32)
    direction, usual = np.zeros(DIMENSIONS, np.float32), np.zeros(DIMENSIONS, np.float32)
    for article in newest if total else newest[:0]:
        for cell in range(DIMENSIONS):
            usual[cell] += vectors[article, cell]
    usual /= max(len(newest), 1)
    for article, weight in taken:
        for cell in range(DIMENSIONS):
            direction[cell] += np.float32(weight / total) * (vectors[article, cell] - usual[cell])
        own[article % _CELLS] += weight / (total + PRIOR_ACTS) * (article % _CELLS > 0)
        for rank, other in enumerate(neighbours[article]):
            linked[other % _CELLS] += weight / (total + PRIOR_ACTS) * _by_rank(rank) * (other > 0)
    direction *= VECTOR_SCALE / max(np.sqrt((direction * direction).sum()), 1)
    level = (direction * usual).sum() / VECTOR_SCALE**2
    return np.rint(direction).astype(np.int8), level, total / (total + PRIOR_ACTS), own, linked


@kernel(fastmath=True, error_model="numpy")
def _closeness(
    taste: TextTaste,
    articles: Numbers,
    vectors: NDArray[np.int8],
    neighbours: Numbers,
    published: Integers,
    evergreen: Mask,
    time: int,
) -> Floats:
    table, direction, own = np.empty((2, len(articles)), np.float32), taste.direction, taste.own
    linked = taste.linked
    for column, article in enumerate(articles):
        product, links = dot(vectors, article, direction), linked[article % _CELLS]
        for rank in range(NEIGHBOURS):
            links += own[np.uint32(neighbours[article, rank]) % np.uint32(_CELLS)] * _by_rank(rank)
        closeness = (product / VECTOR_SCALE**2 - taste.usual if product else 0) + links
        age = 0 if evergreen[article] else max(time - published[article], 0) / HALF_AGED
        table[0, column] = closeness
        table[1, column] = closeness * (ARCHIVE_SHARE + (1 - ARCHIVE_SHARE) / (1 + age))
    return table


@kernel(inline="always")
def dot(vectors: NDArray[np.int8], article: int, other: NDArray[np.int8]) -> np.int32:
    """Returns the dot product of an article's vector with another."""
    total = np.int32(0)
    for cell in range(DIMENSIONS):
        # Numba would widen the sum to 64 bits, which the processor adds fewer of at a time.
        total = np.int32(total + vectors[np.uint32(article), cell] * other[cell])
    return total


@kernel(inline="always")
def _by_rank(rank: int) -> np.float32:
    return np.float32(1 / (1 + 2 * rank / NEIGHBOURS))


@kernel(inline="always")
def _has_text(vectors: NDArray[np.int8], article: int) -> bool:
    return bool(vectors[article, :16].any())
