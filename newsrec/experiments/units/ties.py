"""Counts the follows and blocks that units have made or received, and that still stand."""

from typing import Literal

import polars as pl
from django.db.models import F, OuterRef, Subquery

from newsrec.experiments.units.window import Window
from newsrec.models import Block, Follow

_SCHEMA = {"id": pl.String, "time": pl.Int64, "returned_at": pl.Int64}


def made_by(units: pl.DataFrame, window: Window) -> pl.DataFrame:
    return _counted(units, window, "reader")


def gained_by(units: pl.DataFrame, window: Window) -> pl.DataFrame:
    return _counted(units, window, "other")


def _counted(units: pl.DataFrame, window: Window, end: Literal["reader", "other"]) -> pl.DataFrame:
    theirs = {f"{end}__id__in": units["id"].to_list(), "since__gte": window.earliest}
    back = Follow.objects.filter(reader=OuterRef("other"), other=OuterRef("reader")).values("since")
    follows, blocks = (
        pl.DataFrame(list(rows), _SCHEMA, orient="row").join(units, "id").group_by("id")
        for rows in (
            Follow.objects.filter(**theirs).values_list(f"{end}__id", "since", Subquery(back)),
            Block.objects.filter(**theirs).values_list(f"{end}__id", "since", F("since")),
        )
    )
    after = pl.col("time").is_between("entered", window.until)
    counts = follows.agg(
        follows=after.sum(),
        mutuals=(after & (pl.col("returned_at") <= window.until)).sum(),
        earlier_follows=(pl.col("time") < window.started).sum(),
    )
    return counts.join(blocks.agg(blocks=after.sum()), "id", "full", coalesce=True)
