"""Finds the passages that a site repeats whatever the subject, such as a paywall's notice."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from newsrec.text.index.frequencies import Frequencies
from newsrec.text.index.terms import Hashes, Terms
from newsrec_core.arrays import Integers, Mask

# A passage in more articles than this is boilerplate, even where it suits the subject.
_MAX_QUOTING = 5
# The share of a repeated passage's weight that an article's own words must echo for it to count.
_MIN_ECHO = 0.25
_NUMBER_BITS = 32
_NUMBER_MASK = (1 << _NUMBER_BITS) - 1


class Boilerplate:
    """A record of which articles have each passage.

    A passage that two articles share is boilerplate unless it is on the article's subject, as a
    quotation or a paragraph of background is.
    """

    def __init__(self, frequencies: Frequencies) -> None:
        self._frequencies = frequencies
        # A passage's hash above an article's number, ascending. A dict would be ten times the size.
        self._entries: NDArray[np.uint64] = np.zeros(0, np.uint64)

    def add(self, articles: Mapping[int, Terms]) -> set[int]:
        """Records new articles. Returns the earlier ones that may now have more boilerplate."""
        new = _entries(articles)
        passages, arriving = np.unique((new >> _NUMBER_BITS).astype(np.uint32), return_counts=True)
        starts, counts = self._find(passages)
        tipped = (counts == 1) | ((counts <= _MAX_QUOTING) & (counts + arriving > _MAX_QUOTING))
        earlier = {
            entry & _NUMBER_MASK
            for start, count in zip(starts[tipped], counts[tipped], strict=True)
            for entry in self._entries[start : start + count].tolist()
        }
        self._entries = np.insert(self._entries, self._entries.searchsorted(new), new)
        return earlier

    def remove(self, articles: Mapping[int, Terms]) -> None:
        if articles:
            self._entries = np.delete(self._entries, self._entries.searchsorted(_entries(articles)))

    def within(self, terms: Terms) -> Mask:
        """Returns whether each of a recorded article's passages is boilerplate, headline first."""
        holders = np.append(1, self._find(terms.passages)[1])
        shared = holders > 1
        if not (shared & (holders <= _MAX_QUOTING)).any():
            return shared
        passage = np.repeat(np.arange(len(shared)), terms.sizes[:, 0])
        weights = self._frequencies.rarity(terms.words, terms.language)
        echoed = np.isin(terms.words, terms.words[~shared[passage]])
        whole, echo = (np.bincount(passage, w, len(shared)) for w in (weights, weights * echoed))
        return shared & ((holders > _MAX_QUOTING) | (echo < _MIN_ECHO * whole))

    def _find(self, passages: Hashes) -> tuple[Integers, Integers]:
        """Returns where each passage's entries start, and how many there are."""
        lowest = passages.astype(np.uint64) << _NUMBER_BITS
        starts = self._entries.searchsorted(lowest)
        return starts, self._entries.searchsorted(lowest | _NUMBER_MASK) - starts


def _entries(articles: Mapping[int, Terms]) -> NDArray[np.uint64]:
    each = [t.passages.astype(np.uint64) << _NUMBER_BITS | n for n, t in articles.items()]
    return np.unique(np.concatenate(each))
