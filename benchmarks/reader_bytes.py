"""What a reader costs in Redis: their own key, and an equal share of all else that it holds."""

from collections.abc import Mapping

import httpx
import numpy as np
from redis import Redis

from benchmarks.site import ask, show

SAMPLE = 20_000
SERVED_SAMPLE = 500
MOST_PAGES = 100  # past which the oldest servings are forgotten
_MARK = b":reader:"


def measure(label: str, redis: Redis, http: httpx.Client, reads: Mapping[str, int]) -> None:
    """An imported reader was served nothing, so some are then given a page for each read."""
    keys = list(redis.scan_iter(b"*" + _MARK + b"*", count=10_000))
    sample = [keys[n] for n in np.random.default_rng().permutation(len(keys))[:SAMPLE]]
    total, own = redis.info("memory")["used_memory"], _sizes(redis, sample)
    share = total / len(keys) - own.mean()
    show(f"{label} Redis", f"{total / 1e6:,.0f} MB for {len(keys):,} readers")
    show("  a reader's share of all but the states", f"{share:,.0f} bytes")
    _show("  a reader as imported, with that share", own + share)
    for key in sample[:SERVED_SAMPLE]:
        reader_id = key.partition(_MARK)[2].decode()
        for _ in range(min(reads[reader_id], MOST_PAGES)):
            ask(http, reader_id, "recommended")
    _show("  and after a page of ten for each read", _sizes(redis, sample[:SERVED_SAMPLE]) + share)


def _sizes(redis: Redis, keys: list[bytes]) -> np.ndarray:
    pipeline = redis.pipeline(transaction=False)
    for key in keys:
        pipeline.memory_usage(key)
    return np.array(pipeline.execute())


def _show(label: str, sizes: np.ndarray) -> None:
    median, p99 = np.percentile(sizes, [50, 99])
    show(label, f"median {median:,.0f} bytes, mean {sizes.mean():,.0f}, p99 {p99:,.0f}")
