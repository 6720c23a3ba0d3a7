"""A stream in Redis of the readers who were erased or merged, for whoever holds reads in memory.

It names readers by a hash, so that an erased reader's id isn't left in it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.storage import redis

_KEPT = 100_000


class ErasedReader(NamedTuple):
    place: bytes  # in the stream
    readers: NDArray[np.uint64]  # the one who left, then the one merged into, if any


def hashed(reader_ids: pl.Series) -> NDArray[np.uint64]:
    """Returns the ids' hashes, which agree only between processes of one installation."""
    return reader_ids.hash().to_numpy()


def announce(reader_id: str, merged_into: str | None = None) -> None:
    ids = pl.Series([reader_id, merged_into]).drop_nulls()
    redis.client().xadd(_key(), {"readers": hashed(ids).tobytes()}, maxlen=_KEPT)


def end() -> bytes:
    latest = redis.client().xrevrange(_key(), count=1)
    return bytes(latest[0][0]) if latest else b"0"


def after(place: bytes) -> list[ErasedReader]:
    entries = redis.client().xrange(_key(), b"(" + place)
    return [ErasedReader(at, np.frombuffer(entry[b"readers"], np.uint64)) for at, entry in entries]


def _key() -> str:
    return redis.key("related", "departures")
