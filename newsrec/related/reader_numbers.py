"""Small, dense numbers for readers, who are known here only by a hash of their id."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from newsrec_core.arrays import Numbers

Hashes: TypeAlias = NDArray[np.uint64]


class ReaderNumbers:
    """Readers' numbers by hash, in sorted arrays, as a dict of millions would take gigabytes."""

    def __init__(self) -> None:
        self._hashes: Hashes = np.zeros(0, np.uint64)
        self._numbers: Numbers = np.zeros(0, np.int32)
        self._free: Numbers = np.zeros(0, np.int32)

    def of(self, hashes: Hashes) -> Numbers:
        """Returns each reader's number, giving one to any who has none."""
        # Searched in order, as each of a large site's searches would otherwise miss the cache.
        distinct, which = np.unique(hashes, return_inverse=True)
        places = self._hashes.searchsorted(distinct)
        known = places < len(self._hashes)
        known[known] = self._hashes[places[known]] == distinct[known]
        found = np.empty(len(distinct), np.int32)
        found[known] = self._numbers[places[known]]
        if (new := ~known).any():
            found[new] = self._unused(int(new.sum()))
            self._hashes = np.insert(self._hashes, places[new], distinct[new])
            self._numbers = np.insert(self._numbers, places[new], found[new])
        return found[which]

    def keep_only(self, numbers: Numbers) -> None:
        """Forgets the readers with other numbers, which are then given out again."""
        kept = np.isin(self._numbers, numbers)
        self._free = np.concatenate((self._free, self._numbers[~kept]))
        self._hashes, self._numbers = self._hashes[kept], self._numbers[kept]

    def _unused(self, count: int) -> Numbers:
        end = len(self._numbers) + len(self._free)
        reused, self._free = self._free[:count], self._free[count:]
        return np.concatenate((reused, np.arange(end, end + count - len(reused), dtype=np.int32)))
