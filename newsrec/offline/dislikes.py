"""Leaves out the dislikes that were taken back, so that the SQL rule and ALS never meet them."""

import polars as pl

from newsrec_core.event import EventType

_IS_DISLIKE = pl.col("type") == EventType.DISLIKE.value
_IS_UNDOING = pl.col("type") == EventType.UNDISLIKE.value


def without_undone(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the acts, which must be in order of time, less each undislike and what it undid."""
    if not acts.select(_IS_UNDOING.any()).item():
        return acts
    is_undone = _IS_UNDOING.cum_max(reverse=True).over("reader_id", "article")
    return acts.remove(_IS_UNDOING | (_IS_DISLIKE & is_undone))
