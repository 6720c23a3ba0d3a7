"""The relevances that a publisher has imported. Their values are casefolded."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import bindparam, select, update

from newsrec.base.parts import in_parts
from newsrec.storage.log import erasures
from newsrec.storage.log.database import frame_of, insert_new, rows_of, writing
from newsrec.storage.log.tables import relevances as table

KEY = ("reader_id", "kind", "value")
SCHEMA = pl.Schema({**dict.fromkeys(KEY, pl.String()), "relevance": pl.Float64()})


def store(rows: pl.DataFrame) -> tuple[int, int]:
    """Stores rows with distinct keys, and returns how many were added and how many changed."""
    reader_ids = rows["reader_id"].unique().to_list()
    with writing() as connection:
        gone = erasures.erased_at(connection, reader_ids)
        rows = rows.filter(~pl.col("reader_id").is_in(list(gone)))
        compared = rows.join(of_readers(reader_ids), KEY, "left", suffix="_stored")
        new = compared.filter(pl.col("relevance_stored").is_null()).select(SCHEMA.names())
        changed = compared.filter(pl.col("relevance") != pl.col("relevance_stored"))
        added = insert_new(connection, table, new.columns, new.rows())
        if len(changed):
            its = [table.c[name] == bindparam(f"its_{name}") for name in KEY]
            values = changed.select("relevance", pl.col(KEY).name.prefix("its_"))
            connection.execute(update(table).where(*its), values.to_dicts())
    return added, len(changed)


def of_readers(reader_ids: Sequence[str]) -> pl.DataFrame:
    parts = (select(table).where(table.c.reader_id.in_(part)) for part in in_parts(reader_ids))
    return pl.concat([SCHEMA.to_frame(), *(frame_of(query, SCHEMA) for query in parts)])


def readers() -> list[str]:
    return [row.reader_id for row in rows_of(select(table.c.reader_id).distinct())]
