"""Each article's audience: the mean of its readers, as a vector.

A reader is in turn the sum of the audiences of what they read. So the product of the two says how
like an article's readers this one is, as comparing them with each would, but nothing is kept about
any reader. A mean is steady after a few reads, when latent factors are still mostly noise.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Numbers, Records, padded
from newsrec_core.kernel import kernel
from newsrec_core.noise import fill_with_noise

WIDTH = 32
FADING = 0.99  # of a read's weight, with each later one
PRIOR_READERS = 10  # average ones, that every audience starts with
MOST_READERS = 1000  # the earlier ones then fade
OWN = 0.2  # the length of an article's own vector, which its readers share before it has others
_USUAL_READERS = 300  # the latest, whose mean is the average reader


class Audiences(NamedTuple):
    # [article, WIDTH]: its audience, less the average reader, who is in row 0.
    means: Floats
    own: Floats  # [article, WIDTH]: noise, or zeros until it is read
    sizes: Floats  # by article: how many readers its mean is of

    @classmethod
    def empty(cls) -> "Audiences":
        table = np.zeros((1, WIDTH), np.float32)
        return cls(table, table.copy(), np.zeros(1, np.float32))

    def with_rows(self, rows: int) -> "Audiences":
        return Audiences(*(padded(array, rows) for array in self))

    def add(self, reads: Records) -> None:
        _add(self, reads)


@kernel(fastmath=True)
def likeness(audiences: Audiences, articles: Numbers, reads: Numbers, found: Floats) -> None:
    """Fills in how like each audience a reader is who has these reads, latest first."""
    reader, means = _reader(audiences, reads) - audiences.means[0], audiences.means
    for column, article in enumerate(articles):
        total = np.float32(0)
        for cell in range(WIDTH):
            total += reader[cell] * means[article, cell]
        found[column] = total


@kernel(fastmath=True, nogil=True)
def _add(audiences: Audiences, signals: Records) -> None:
    means, own, sizes = audiences
    for signal in signals:
        article = signal["article"]
        if not own[article, 0]:
            fill_with_noise(own[article], article, OWN * np.sqrt(3 / WIDTH))
        if signal["earlier"][0]:
            reader = _reader(audiences, signal["earlier"])
            sizes[article] = min(sizes[article] + 1, MOST_READERS)
            share = np.float32(1 / (sizes[article] + PRIOR_READERS))
            for cell in range(WIDTH):
                means[0, cell] += (reader[cell] - means[0, cell]) / _USUAL_READERS
                means[article, cell] += (
                    reader[cell] - means[0, cell] - means[article, cell]
                ) * share


@kernel(fastmath=True)
def _reader(audiences: Audiences, reads: Numbers) -> Floats:
    """Returns the vector of a reader with these reads, latest first, of length one."""
    reader, weight = np.zeros(WIDTH, np.float32), np.float32(1)
    means, own, _ = audiences
    for read in reads:
        for cell in range(WIDTH if read else 0):
            reader[cell] += weight * (means[read, cell] + own[read, cell])
        weight *= np.float32(FADING)
    reader /= np.sqrt((reader * reader).sum()) + np.float32(1e-3)
    return reader
