"""Writes times and lists as text, for the formats that lack such types."""

import orjson
import polars as pl


def with_iso_times(frame: pl.DataFrame) -> pl.DataFrame:
    """Returns the frame with every time as the text that `format_time` would give."""
    times = pl.col(pl.Datetime("ms", "UTC")).dt.to_string("%Y-%m-%dT%H:%M:%S%.3fZ")
    return frame.with_columns(times.str.replace(".000Z", "Z", literal=True))


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    lists = [_as_json(values) for values in frame if isinstance(values.dtype, pl.List)]
    return with_iso_times(frame).with_columns(lists)


def _as_json(lists: pl.Series) -> pl.Series:
    texts = [None if items is None else orjson.dumps(items).decode() for items in lists.to_list()]
    return pl.Series(lists.name, texts, pl.String)
