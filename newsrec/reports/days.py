"""Stores the reports' sums: a Parquet table for each day, with a row for each article and place.

A year of a large site has millions of such rows. Polars adds them up far sooner than SQL does, and
a batch of the log rewrites a day or two rather than a row for each article in it. Nothing here says
what section, author or edition an article has, so the sums stay right when those change.
"""

import io
from bisect import bisect_right
from collections.abc import Sequence

import polars as pl
from django.db.models import Min

from newsrec.models.rollups import ReportDay
from newsrec.reports.spans import day_around, hour_of
from newsrec.storage import sql

# `surface` and `module` are empty where there is none, and `article` is 0.
KEY = pl.Schema({"hour": pl.Int64, "article": pl.Int64, "surface": pl.String, "module": pl.String})
SUMS = pl.Schema(
    {
        **dict.fromkeys(("served", "seen", "clicks", "reads", "visitor_reads"), pl.Int64()),
        **dict.fromkeys(("timed_reads", "paywalls"), pl.Int64()),
        "reading_seconds": pl.Float64(),
    }
)
_EMPTY = pl.Schema({**KEY, **SUMS}).to_frame()


def as_sums(*parts: pl.DataFrame) -> pl.DataFrame:
    """Returns rows that have a `time`, an `article` and some of the other columns, as stored."""
    hourly = (part.with_columns(hour=hour_of(pl.col("time"))) for part in parts)
    known = (part.select(name for name in _EMPTY.columns if name in part) for part in hourly)
    rows = pl.concat([_EMPTY, *known], how="diagonal_relaxed")
    return _summed(rows.with_columns(pl.col("surface", "module").fill_null("")))


def merged(*parts: pl.DataFrame) -> list[ReportDay]:
    """Returns the days that these sums fall in, with the sums added, for `save`."""
    gains, changed = pl.concat(parts), []
    days = {hour: day_around(hour) for hour in gains["hour"].unique()}
    starts = {hour: start for hour, (start, _) in days.items()}
    for _, rows in gains.group_by(day=pl.col("hour").replace_strict(starts, return_dtype=pl.Int64)):
        start, end = days[rows["hour"][0]]
        stored = ReportDay.objects.filter(start=start, end=end).first()
        both = pl.concat([rows, pl.read_parquet(bytes(stored.by_hour))]) if stored else rows
        day = stored or ReportDay(start=start, end=end)
        day.by_hour = _encoded(both)
        day.whole = _encoded(both.with_columns(hour=pl.lit(start, pl.Int64)))
        changed.append(day)
    return changed


def save(changed: list[ReportDay]) -> None:
    """Stores the days. Call it in the transaction that moves the mark, so that none is stale."""
    for day in changed:
        day.save()


def between(edges: Sequence[int]) -> pl.LazyFrame:
    """Returns the sums from the first edge to the last, by hour only in days that an edge cuts."""
    days = ReportDay.objects.filter(end__gt=edges[0], start__lt=edges[-1])
    wanted: dict[str, list[int]] = {"whole": [], "by_hour": []}
    for pk, start, end in days.values_list("pk", "start", "end"):
        is_cut = bisect_right(edges, start) != bisect_right(edges, end - 1)
        wanted["by_hour" if is_cut else "whole"].append(pk)
    tables = [
        bytes(table)
        for name, pks in wanted.items()
        for table in sql.among(ReportDay.objects.values_list(name, flat=True), "pk", pks)
    ]
    rows = pl.scan_parquet(tables) if tables else _EMPTY.lazy()
    return rows.filter(pl.col("hour").is_between(edges[0], edges[-1], closed="left"))


def earliest() -> int | None:
    """Returns the start of the first day that has any sums."""
    first: int | None = ReportDay.objects.aggregate(first=Min("start"))["first"]
    return first


def _summed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by(*KEY).agg(pl.sum(*SUMS))


def _encoded(rows: pl.DataFrame) -> bytes:
    _summed(rows).sort(*KEY).write_parquet(file := io.BytesIO(), statistics=False)
    return file.getvalue()
