"""Hashes that are the same in every process, on every day."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray


def hash_words(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Applies SplitMix64's finaliser: one-to-one, and each input bit moves all of the output's."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
