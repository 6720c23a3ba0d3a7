"""Turns dwell times into the confidences that ALS learns from."""

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix

from newsrec.offline.dislikes import without_undone
from newsrec.reports.reads import reads_in
from newsrec_core.arrays import Numbers
from newsrec_core.event import EventType

OF_MEDIAN = 0.3  # the confidence of a median stay
_LEAST = 1e-4  # in place of zero, which a sparse matrix would take for an unread page


def stays(acts: pl.DataFrame, default_seconds: float) -> pl.DataFrame:
    """Returns a row for each reader and article: all its reads' `seconds`, and `disliked`."""
    dwell = pl.col("dwell_seconds")
    dislikes = (
        without_undone(acts)
        .filter(type=EventType.DISLIKE.value)
        .select("reader_id", "article", dislike=True)
    )
    return (
        pl.concat([reads_in(acts), dislikes], how="diagonal")
        .group_by("reader_id", "article")
        .agg(
            seconds=pl.when(dwell.count() > 0).then(dwell.sum()).otherwise(default_seconds),
            disliked=pl.col("dislike").any(),
        )
    )


def confidences(
    stays: pl.DataFrame, articles: Numbers, median_seconds: float, contrast: float = 1
) -> tuple[list[str], csr_matrix]:
    """Returns the readers in order, and their confidences as [reader, place in `articles`].

    A dislike is -1. `articles` must be ascending; stays on others, and readers with no more, are
    left out. Where most stays are glances, they drown the long ones unless `contrast` is above 1.
    """
    stays = stays.filter(pl.col("article").is_in(pl.Series(articles).implode()))
    readers = stays["reader_id"].unique().sort()
    rows = stays["reader_id"].cast(pl.Enum(readers)).to_physical().to_numpy()
    values = (OF_MEDIAN * stays["seconds"].to_numpy() / median_seconds).clip(0, 1)
    values = np.maximum(values**contrast, _LEAST)
    values = np.where(stays["disliked"].to_numpy(), -1, values).astype(np.float32)
    places = (rows.astype(np.int32), articles.searchsorted(stays["article"].to_numpy()))
    return readers.to_list(), csr_matrix((values, places), (len(readers), len(articles)))
