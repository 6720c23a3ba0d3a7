"""Reads the site's readers for ALS, and their dwell times as of now."""

from collections.abc import Sequence

import polars as pl

from newsrec.base.config import config
from newsrec.base.parts import in_parts
from newsrec.offline.als.confidence import stays
from newsrec.offline.als.model import Model, Visitors
from newsrec.pages import audience
from newsrec.storage.log import acts


def everyone() -> list[str]:
    return audience.admitted(acts.readers(), config().offline.als_segment)


def stays_of(reader_ids: Sequence[str], *, for_crowd: bool = False) -> pl.DataFrame:
    seconds = config().offline.last_hit_seconds
    parts = in_parts(reader_ids) if reader_ids else [[]]
    return pl.concat(
        stays(acts.reads_and_dislikes(part, for_crowd=for_crowd), seconds) for part in parts
    )


def folded_in(model: Model, reader_ids: Sequence[str]) -> Visitors:
    """Folds in those of the readers who have read a page that the model knows."""
    return model.fold_in(stays_of(audience.admitted(reader_ids, config().offline.als_segment)))
