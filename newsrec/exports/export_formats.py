"""The export formats of recommendations. Each turns a batch of picks into rows."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import polars as pl

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.exports.card_columns import CARD_COLUMNS
from newsrec.exports.recommenders import PickBatch
from newsrec.files.columns import Column, Kind, Table
from newsrec.models import ReaderProfile

ExportFormat: TypeAlias = Callable[[PickBatch], pl.DataFrame]

# Google Analytics' limits on user properties.
MOST_PROPERTIES = 25
PROPERTY_LENGTH = 36


def lists(batch: PickBatch) -> pl.DataFrame:
    """Returns a row for each reader, with lists of article ids and scores."""
    picks = batch.picks.group_by("reader_id").agg(article_ids="article_id", scores="score")
    rows = _readers(batch).join(picks, "reader_id", "left", maintain_order="left")
    return rows.with_columns(pl.col("article_ids", "scores").fill_null([]))


def long(batch: PickBatch) -> pl.DataFrame:
    """Returns a row for each pick, with all that a CRM needs to show it."""
    rows = batch.picks.join(_contacts(batch), "reader_id", "left", maintain_order="left")
    first = ("reader_id", "email", "segment", "rank", "article_id", "title", "url", "category")
    rows = rows.with_columns(rank=pl.int_range(1, pl.len() + 1).over("reader_id"))
    last = [name for name in CARD_COLUMNS if name not in first]
    return rows.select(*first, pl.exclude(*first, *last, "article", "source"), *last)


def wide(batch: PickBatch, top: int, fields: Sequence[str]) -> pl.DataFrame:
    """Returns a row for each reader, with a column for each field of each pick: `title_1`."""
    cells = {
        f"{name}_{place + 1}": pl.col(name).list.get(place, null_on_oob=True)
        for place in range(top)
        for name in fields
    }
    picks = batch.picks.group_by("reader_id").agg(*set(fields), picks=pl.len())
    rows = _readers(batch).join(_contacts(batch), "reader_id", "left", maintain_order="left")
    rows = rows.join(picks, "reader_id", "left", maintain_order="left")
    return rows.select("reader_id", "email", "segment", pl.col("picks").fill_null(0), **cells)


def analytics(batch: PickBatch, top: int, stream_id: str) -> pl.DataFrame:
    """Returns a row for each reader with picks, with a Google Analytics user property a pick."""
    too_long = batch.picks["article_id"].filter(
        batch.picks["article_id"].str.len_chars() > PROPERTY_LENGTH
    )
    if len(too_long):
        raise UserError(
            f"Analytics takes values of up to {PROPERTY_LENGTH} characters, "
            f"and the id {too_long[0]!r} is longer."
        )
    ids = pl.col("article_ids").list
    properties = {f"newsrec_pick_{n + 1}": ids.get(n, null_on_oob=True) for n in range(top)}
    rows = lists(batch).filter(ids.len() > 0)
    return rows.select(client_id="reader_id", stream_id=pl.lit(stream_id), **properties)


def audiences(batch: PickBatch) -> pl.DataFrame:
    """Returns a row a reader, with their picks' commonest category. The higher pick wins a tie."""
    picks = batch.picks.drop_nulls("category")
    counted = picks.with_columns(count=pl.len().over("reader_id", "category"))
    tops = counted.group_by("reader_id", maintain_order=True).agg(
        audience=pl.col("category").get(pl.col("count").arg_max())
    )
    rows = tops.join(_contacts(batch), "reader_id", "left", maintain_order="left")
    return rows.select("audience", "reader_id", "email", "segment")


def table_of(rows: pl.DataFrame) -> Table:
    def kind(dtype: pl.DataType) -> Kind:
        if dtype.is_numeric():
            return "integer" if dtype.is_integer() else "number"
        return "list" if dtype.is_nested() else "text"

    columns = (Column(name, kind(dtype)) for name, dtype in rows.schema.items())
    return Table("recommendations", tuple(columns))


def _readers(batch: PickBatch) -> pl.DataFrame:
    return pl.Series("reader_id", batch.reader_ids, pl.String).to_frame()


def _contacts(batch: PickBatch) -> pl.DataFrame:
    rows = [
        row
        for part in in_parts(batch.reader_ids)
        for row in ReaderProfile.objects.filter(id__in=part).values_list("id", "email", "segment")
    ]
    names = ("reader_id", "email", "segment")
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
