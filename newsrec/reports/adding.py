"""Adds sums to a roll-up's rows.

The database does the adding. A batch of a large site's log touches nearly as many rows as it has
events, and a model for each would cost more than all the rest.
"""

from collections.abc import Iterable

import polars as pl

from newsrec.models.rollups import Rollup
from newsrec.reports import distinct
from newsrec.storage import sql

_LATEST = "last_served_at"


def merged(model: type[Rollup], parts: list[pl.DataFrame]) -> pl.DataFrame:
    """Returns one row a key, with each count's gain, and each sketch merged with the stored one."""
    sums = pl.concat(parts, how="diagonal_relaxed")
    sketches = [name for name, kind in sums.schema.items() if kind == pl.List]
    others = [name for name in sums.columns if name not in (*model.KEY, *sketches)]
    sums = sums.group_by(model.KEY).agg(
        *(pl.max(name) if name == _LATEST else pl.sum(name) for name in others),
        *(pl.col(name).explode().drop_nulls() for name in sketches),
    )
    return sums.with_columns(_sketches(model, sums, name) for name in sketches).sort(model.KEY)


def add(model: type[Rollup], sums: pl.DataFrame) -> None:
    """Upserts the sums. Call it in the transaction that moves the mark, so no sketch is stale."""
    fields = (each for each in model._meta.fields if not each.primary_key)
    unset = {each.name: each.get_default() for each in fields if each.name not in sums}
    columns = [*sums.columns, *unset]
    changes = (
        f'"{name}" = {_new_value(name, kind)}' for name, kind in sums.drop(model.KEY).schema.items()
    )
    statement = f"""
        INSERT INTO {model._meta.db_table} AS stored ({_quoted(columns)})
        VALUES {sql.marks(columns)}
        ON CONFLICT ({_quoted(model.KEY)}) DO UPDATE SET {", ".join(changes)}"""
    sql.run_each(statement, [(*row, *unset.values()) for row in sums.iter_rows()])


def _sketches(model: type[Rollup], sums: pl.DataFrame, name: str) -> pl.Series:
    rows, first = model._default_manager.values_list(*model.KEY, name), model.KEY[0]
    stored = {row[:-1]: row[-1] for row in sql.among(rows, first, sums[first].unique())}
    wholes = (
        distinct.union([stored.get(row[:-1], b""), distinct.sketch(row[-1])])
        for row in sums.select(*model.KEY, name).iter_rows()
    )
    return pl.Series(name, list(wholes), pl.Binary)


def _new_value(name: str, kind: pl.DataType) -> str:
    stored, more = f'stored."{name}"', f'excluded."{name}"'
    if name == _LATEST:
        return f"CASE WHEN {more} > {stored} THEN {more} ELSE {stored} END"
    return more if kind == pl.Binary else f"{stored} + {more}"


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
