"""Fits ALS with `implicit`, and recommends from its article factors."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from threadpoolctl import ThreadpoolController

from newsrec.base import openmp
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.als import search
from newsrec.offline.als.confidence import confidences
from newsrec.offline.als.rank import factor_count, noise
from newsrec.storage.reader_lists import ALS
from newsrec_core.arrays import Floats, Integers, Numbers, Records

NOISE_SHARE = 0.5  # the regularisation, against `noise`
CELLS_AT_ONCE = 1_000_000  # readers × places in their lists


@dataclass(frozen=True)
class Visitors:
    ids: list[str]
    confidences: csr_matrix
    vectors: Floats

    def without(self, reader_ids: set[str]) -> "Visitors":
        if not reader_ids:
            return self
        rows = np.flatnonzero([id not in reader_ids for id in self.ids])
        return Visitors([self.ids[row] for row in rows], self.confidences[rows], self.vectors[rows])


@dataclass(frozen=True)
class Model:
    """A fitted model's article factors. A reader's vector isn't kept, but made from their stays."""

    articles: Numbers  # ascending
    factors: Floats
    median_seconds: float
    contrast: float
    regularization: float

    def fold_in(self, stays: pl.DataFrame) -> Visitors:
        ids, matrix = confidences(stays, self.articles, self.median_seconds, self.contrast)
        vectors = self.factors[:0]
        if ids:
            vectors = self._solver.recalculate_user(np.arange(len(ids)), matrix)
        return Visitors(ids, matrix, vectors)

    def lists(
        self, visitors: Visitors, showable: Numbers, top: int
    ) -> Iterator[list[tuple[str, Records]]]:
        """Yields each visitor's best unread articles, in batches."""
        allowed = self._longest_first[np.isin(self.articles[self._longest_first], showable)]
        ranker = _implicit(self.factors.shape[1], self.regularization)
        size = min(50_000, CELLS_AT_ONCE // top + 1)
        for start in range(0, len(visitors.ids), size):
            rows = slice(start, start + size)
            ids, theirs = visitors.ids[rows], (visitors.vectors[rows], visitors.confidences[rows])
            with _own_threads_only():
                places, scores = search.best(ranker, self.factors, allowed, *theirs, top)
            entries = np.empty(places.shape, ALS.entry)
            entries["article"], entries["score"] = self.articles[places], scores
            lengths = (scores > -1e30).sum(axis=1).tolist()  # what is left out comes last
            yield [(id, row[:n]) for id, row, n in zip(ids, entries, lengths, strict=True)]

    @cached_property
    def _longest_first(self) -> Integers:
        return np.argsort(-np.linalg.norm(self.factors, axis=1), kind="stable")

    @cached_property
    def _solver(self) -> Any:
        solver = _implicit(self.factors.shape[1], self.regularization)
        solver.item_factors = self.factors
        return solver


def fit(
    stays: pl.DataFrame, articles: Numbers, settings: OfflineSettings
) -> tuple[Model, Visitors] | None:
    """Fits a model on these articles alone. Returns None if nobody has read any."""
    read = stays.filter(pl.col("article").is_in(pl.Series(articles).implode()), ~pl.col("disliked"))
    if not len(read):
        return None
    articles = np.unique(read["article"].to_numpy())
    median = max(1.0, float(np.median(read["seconds"].to_numpy())))
    ids, matrix = confidences(stays, articles, median, settings.als_contrast)
    regularization = NOISE_SHARE * noise(matrix)
    with _own_threads_only():
        factors = factor_count(matrix, settings.als_factors)
        solver = _implicit(factors, regularization, iterations=settings.als_iterations)
        solver.fit(matrix, show_progress=False)
    model = Model(articles, solver.item_factors, median, settings.als_contrast, regularization)
    return model, Visitors(ids, matrix, solver.user_factors)


def _implicit(factors: int, regularization: float, **more: int) -> Any:
    openmp.load()
    from implicit.cpu.als import AlternatingLeastSquares

    with _own_threads_only():
        return AlternatingLeastSquares(factors, regularization, random_state=0, **more)


def _own_threads_only() -> AbstractContextManager[object]:
    """Limits BLAS to one thread, as its own would only get in the way of `implicit`'s."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    """Returns the thread pools, cached as finding them takes longer than a visitor's list."""
    return ThreadpoolController()
