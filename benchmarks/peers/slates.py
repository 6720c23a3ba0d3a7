"""Turns a peer's scores into slates, with recent popularity wherever the peer knows nothing."""

from collections.abc import Iterable, Iterator

import numpy as np

from benchmarks.peers.log import Log, Query
from newsrec_core.arrays import Integers
from newsrec_core.time import MINUTE

TOP = 10
UNKNOWN = -np.inf  # a peer's score for an article on which it has no opinion
FALLBACK_CHOICES = {
    "half_life_minutes": (15, 2, 5, 45, 120, 360, 1440),
    "idle_minutes": (30, 5, 360, np.inf),
}


def slates(
    log: Log,
    queries: list[Query],
    scores: Iterable[np.ndarray],
    half_life_minutes: float,
    idle_minutes: float,
) -> Iterator[Integers]:
    """Yields the articles for each query, best first. The queries are in order of time.

    A reader who has been away for `idle_minutes` gets what is popular, as a new one does.
    """
    popularities = _popularities(log, queries, half_life_minutes * MINUTE)
    for query, score, popularity in zip(queries, scores, popularities, strict=True):
        history = query.history
        if not len(history) or query.time - log.time[history[-1]] > idle_minutes * MINUTE:
            score = popularity
        allowed = log.published <= query.time
        allowed[log.article[history]] = False
        pool = query.candidates
        if pool is None:
            pool = _best(np.flatnonzero(allowed), [score, popularity, log.published], TOP)
        keys = (log.published[pool], popularity[pool], score[pool], allowed[pool])
        yield pool[np.lexsort(keys)[::-1]]


def _popularities(log: Log, queries: list[Query], half_life: float) -> Iterator[np.ndarray]:
    """Yields each article's reads before each query, where a read's weight halves with age."""
    counts, counted, then = np.zeros(len(log.ids)), 0, 0
    for query in queries:
        rows = slice(counted, np.searchsorted(log.time, query.time))
        counts = counts * 0.5 ** ((query.time - then) / half_life)
        np.add.at(counts, log.article[rows], 0.5 ** ((query.time - log.time[rows]) / half_life))
        counted, then = rows.stop, query.time
        yield counts


def _best(pool: Integers, keys: list[np.ndarray], count: int) -> Integers:
    """Returns the best of the pool in no order, by the first key, with ties left to the next."""
    if len(pool) <= count or not keys:
        return pool[:count]
    values = keys[0][pool]
    cut = -np.partition(-values, count - 1)[count - 1]
    above = pool[values > cut]
    return np.append(above, _best(pool[values == cut], keys[1:], count - len(above)))
