"""Events as table rows, on their way from a file or a request to the log, and on to the engine."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import polars as pl

from newsrec.ingest.columns import EVENTS
from newsrec.ingest.frames import schema_of
from newsrec_core.arrays import Integers, Records
from newsrec_core.event import ACT, SOMEWHERE, Events, EventType, context_code

TYPE_NUMBERS = {kind.name.lower(): kind.value for kind in EventType}
GIVEN = schema_of(EVENTS)


def identified(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with every column of `GIVEN`, and an id for each event that came without one.

    That id is made from reader, article, type and time, and is exported like any other. It
    starts with the time, so that a log in time order fills its index from left to right.
    """
    rows = rows.select(
        pl.col(name) if name in rows else pl.lit(None, kind).alias(name)
        for name, kind in GIVEN.items()
    )
    facts = pl.concat_str("reader_id", "article_id", "type", separator="\x00").cast(pl.Binary)
    ids = [
        given or f"t{time or 0:011x}-{blake2b(fact, digest_size=9).hexdigest()}"
        for given, time, fact in rows.select("id", "time", facts).iter_rows()
    ]
    return rows.with_columns(id=pl.Series(ids, dtype=pl.String))


def as_acts(rows: pl.DataFrame) -> Records:
    """From rows with a `sequence`, an `article` number and a numbered `type`."""
    tied_to_a_page = pl.col("request_id").is_not_null() | (pl.col("type") == EventType.IMPRESSION)
    columns = rows.select(
        "sequence",
        "time",
        "article",
        "type",
        dwell=pl.col("dwell_seconds").fill_null(0).ceil().clip(0, 2**16 - 1),
        position=pl.col("position").clip(1, SOMEWHERE - 1).fill_null(tied_to_a_page * SOMEWHERE),
    )
    acts = np.zeros(len(rows), ACT)
    for name in columns.columns:
        acts[name] = columns[name].to_numpy()
    return acts


def as_events(rows: pl.DataFrame) -> Events:
    readers = rows["reader_id"].unique(maintain_order=True).to_list()
    return Events(
        readers=readers,
        reader=owners(rows, readers),
        acts=as_acts(rows),
        device=_codes(rows["device"]),
        region=_codes(rows["region"]),
    )


def owners(rows: pl.DataFrame, reader_ids: Sequence[str]) -> Integers:
    """For each row, its reader's place in the list."""
    return rows["reader_id"].cast(pl.Enum(reader_ids)).to_physical().to_numpy().astype(np.int64)


def _codes(texts: pl.Series) -> Integers:
    codes = {text: context_code(text) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(codes, default=0, return_dtype=pl.Int64).to_numpy()
