"""Counts the registrations and subscriptions that articles are credited with."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from exposure.conversions import CREDIT_WITHIN, credited_articles
from exposure.history import Histories
from newsrec.storage.log import by_unit
from newsrec_core.event import ACT, CONVERSIONS


def credited_to(articles: Sequence[int], start: int, end: int) -> pl.DataFrame:
    """Returns these articles' `readers` by type of conversion. Others' rows are incomplete."""
    named = by_unit.conversions(articles, start, end)
    unnamed, reads = _unnamed(by_unit.who_read(articles), start, end)
    both = pl.concat([named, unnamed, reads])
    acts = np.zeros(len(both), ACT)
    acts["sequence"] = np.arange(len(both))
    for name in ("time", "article", "type"):
        acts[name] = both[name].to_numpy()
    histories = Histories.of(acts, both["reader_id"].rank("dense").cast(pl.Int64).to_numpy())
    credited = both[histories.acts["sequence"]].with_columns(article=credited_articles(histories))
    return (
        credited.filter(pl.col("type").is_in([kind.value for kind in CONVERSIONS]))
        .group_by("article", "type")
        .agg(readers=pl.col("reader_id").n_unique().cast(pl.Int64))
    )


def in_question(readers: Collection[str], start: int, end: int) -> set[int]:
    """Returns the articles that these readers' new events may give a credit to, or take it from."""
    return set(_unnamed(readers, start, end)[1]["article"])


def _unnamed(readers: Collection[str], start: int, end: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Returns these readers' conversions that name no article, and the same readers' reads."""
    unnamed = by_unit.conversions([0], start, end)
    ids = [id for id in unnamed["reader_id"].unique() if id in readers]
    theirs = unnamed.filter(pl.col("reader_id").is_in(ids))
    return theirs, by_unit.reads_by(ids, start - CREDIT_WITHIN, end)
