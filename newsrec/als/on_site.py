"""Whom ALS knows on this site, and their stays as of now."""

from collections.abc import Sequence

import polars as pl

from newsrec.als.confidence import stays
from newsrec.als.model import Model, Visitors
from newsrec.config import config
from newsrec.outbound import audience
from newsrec.storage.log import acts


def all_stays() -> pl.DataFrame:
    settings, reader = config().offline, pl.col("reader_id")
    found = stays(acts.reads_and_dislikes(), settings.last_hit_seconds)
    if settings.als_segment:
        found = found.filter(reader.is_in(list(audience.in_segment(settings.als_segment))))
    return found.filter(~reader.is_in(list(audience.unprofiled())))


def folded_in(model: Model, reader_ids: Sequence[str]) -> Visitors:
    """Those of these readers who have read a page that the model knows."""
    settings = config().offline
    known = audience.admitted(reader_ids, settings.als_segment)
    return model.fold_in(stays([acts.of_readers(known)], settings.last_hit_seconds))
