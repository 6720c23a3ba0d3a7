"""Counts distinct ids without keeping them, by HyperLogLog.

A sketch has, for each of 16,384 buckets of hashes, only the longest run of zeros that was seen.
Counts are within about 2%, and all but exact up to a hundred.
"""

import math
import zlib
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import NDArray

BUCKETS = 2**14


def hashed(ids: pl.Series) -> pl.Series:
    """Hashes ids stably. Sketches are stored, and Polars' own hash may change with its version."""
    texts = ids.cast(pl.String)
    hashes = {
        text: int.from_bytes(blake2b(text.encode(), digest_size=7).digest())
        for text in texts.unique()
    }
    return texts.replace_strict(hashes, return_dtype=pl.Int64).cast(pl.Int64)


def sketch(hashes: Iterable[int]) -> bytes:
    rest, bucket = np.divmod(np.fromiter(hashes, np.int64), BUCKETS)
    _, run = np.frexp(rest & -rest)  # the place of the lowest bit that is set
    runs = np.zeros(BUCKETS, np.uint8)
    np.maximum.at(runs, bucket, run.astype(np.uint8))
    return zlib.compress(runs.tobytes(), 1)


def union(sketches: Iterable[bytes]) -> bytes:
    return zlib.compress(_runs(sketches).tobytes(), 1)


def count(sketches: Iterable[bytes]) -> int:
    """Estimates how many distinct ids are in these sketches together."""
    runs = _runs(sketches)
    estimate = 0.7213 * BUCKETS**2 / float(np.exp2(-runs.astype(float)).sum())
    empty = BUCKETS - int(np.count_nonzero(runs))
    if empty and estimate < 3 * BUCKETS:  # while buckets are empty, they say more than the runs
        return round(BUCKETS * math.log(BUCKETS / empty))
    return round(estimate)


def _runs(sketches: Iterable[bytes]) -> NDArray[np.uint8]:
    runs = np.zeros(BUCKETS, np.uint8)
    for each in filter(None, sketches):
        np.maximum(runs, np.frombuffer(zlib.decompress(each), np.uint8), out=runs)
    return runs
