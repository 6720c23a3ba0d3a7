"""Turns a file's articles into rows to publish."""

import polars as pl

from newsrec.articles import markup, statuses
from newsrec.articles.fields import ARTICLES
from newsrec.articles.holds import PROTECTING
from newsrec.files.columns import Column, Table
from newsrec.storage.mongo import Document


def with_marks(table: Table) -> Table:
    """Returns the table with the columns added in which a CMS marks its drafts."""
    return Table(table.name, (*table.columns, *(Column(n, "text") for n in statuses.MARKS)))


TABLE = with_marks(ARTICLES)


def rows_of(frame: pl.DataFrame) -> tuple[list[tuple[int, Document]], list[tuple[int, str]]]:
    """Returns a batch's good rows and the causes of its bad ones, each with its line."""
    marks = [name for name in statuses.MARKS if name in frame.columns]
    rows, faults = [], []
    for row in frame.iter_rows(named=True):
        line, marked = row.pop("line"), {name: row.pop(name) for name in marks}
        for name in PROTECTING:
            if row.get(name) is None:
                row.pop(name, None)
        try:
            rows.append((line, statuses.with_status(markup.as_plain(row), marked)))
        except statuses.UnknownStatus as error:
            faults.append((line, str(error)))
    return rows, faults


def only_published(frame: pl.DataFrame) -> pl.DataFrame:
    """Returns the rows that a CMS's status columns leave published, without those columns."""
    marks = frame.select(statuses.MARKS).iter_rows(named=True)
    kept = pl.Series([not statuses.why_unpublished(each) for each in marks], dtype=pl.Boolean)
    return frame.filter(kept).drop(statuses.MARKS)
