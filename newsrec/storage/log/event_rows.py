"""Converts rows of events on their way from a file or a request to the log, and to the engine."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from exposure.newsletters import REQUEST_PREFIX
from newsrec.files.columns import EVENTS
from newsrec.files.frames import schema_of
from newsrec_core.arrays import Integers, Records
from newsrec_core.event import ACT, SOMEWHERE, Events, EventType, context_code

TYPE_NUMBERS = {kind.name.lower(): kind.value for kind in EventType}
# All but impressions. Naming each lets a query use the whole of the index by article.
ACTIVE_TYPES = [kind.value for kind in EventType if kind != EventType.IMPRESSION]
GIVEN = schema_of(EVENTS)
Columns: TypeAlias = Mapping[str, Sequence[Any]]  # by name


def identified(rows: pl.DataFrame) -> pl.DataFrame:
    """Returns the rows with all columns of `GIVEN`, an id each, and `is_named` if they had one."""
    rows = rows.select(
        pl.col(name) if name in rows else pl.lit(None, kind).alias(name)
        for name, kind in GIVEN.items()
    )
    facts = rows.select("id", "reader_id", "article_id", "type", "time").iter_rows()
    ids = [given or id_from(*others) for given, *others in facts]
    return rows.with_columns(
        is_named=pl.col("id").is_not_null(), id=pl.Series(ids, dtype=pl.String)
    )


def id_from(reader_id: str, article_id: str | None, kind: str, time: int | None) -> str:
    """Returns an id for an event that came with none. It is exported like any other.

    It starts with the time, so that a log in time order fills its index from left to right.
    """
    digest = blake2b(f"{reader_id}\0{article_id or ''}\0{kind}".encode(), digest_size=9)
    return f"t{time or 0:011x}-{digest.hexdigest()}"


def as_acts(rows: pl.DataFrame | Columns) -> Records:
    """Returns the acts of rows that have a `sequence`, an `article` number and a numbered `type`.

    It works in NumPy, where a null is NaN, as each Polars expression costs a batch a millisecond.
    """
    acts = np.zeros(len(rows["sequence"]), ACT)
    for name in ("sequence", "time", "article", "type"):
        acts[name] = rows[name]
    dwell = np.asarray(rows["dwell_seconds"], float).astype(np.float32)
    acts["dwell"] = np.fmin(np.ceil(np.fmax(dwell, 0)), 2**16 - 1)  # `fmax` passes over a NaN
    tied_to_a_page = acts["type"] == EventType.IMPRESSION.value
    given, request_ids = np.asarray(rows["position"], float), rows["request_id"]
    if request_ids.count() if isinstance(request_ids, pl.Series) else any(request_ids):
        # A mail's picks aren't counted as shown, so reads of them mustn't count as clicks.
        is_mail = pl.Series(request_ids).str.starts_with(REQUEST_PREFIX)
        tied_to_a_page |= ~is_mail.fill_null(True).to_numpy()
        given = np.where(is_mail.fill_null(False).to_numpy(), np.nan, given)
    unsaid = tied_to_a_page * SOMEWHERE
    acts["position"] = np.where(np.isnan(given), unsaid, given.clip(1, SOMEWHERE - 1))
    return acts


def as_events(rows: pl.DataFrame) -> Events:
    readers = rows["reader_id"].unique(maintain_order=True).to_list()
    return Events(
        readers=readers,
        reader=owners(rows, readers),
        acts=as_acts(rows),
        device=_codes(rows["device"]),
        region=_codes(rows["region"]),
        weight=rows["weight"].to_numpy() if "weight" in rows else 1.0,
        from_browser=rows["network"].is_not_null().to_numpy() if "network" in rows else False,
    )


def owners(rows: pl.DataFrame | Columns, reader_ids: Sequence[str]) -> Integers:
    """Returns, for each row, its reader's index in the list."""
    places = {reader_id: place for place, reader_id in enumerate(reader_ids)}
    return np.fromiter(map(places.__getitem__, rows["reader_id"]), np.int64)


def _codes(texts: pl.Series) -> Integers:
    if not texts.count():
        return np.zeros(len(texts), np.int64)
    codes = {text: context_code(text) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(codes, default=0, return_dtype=pl.Int64).to_numpy()
