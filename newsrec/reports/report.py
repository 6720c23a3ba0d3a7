"""A finished report, whose rows are named only when they are asked for."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from newsrec.reports.figures import Figures
from newsrec.reports.groupings import Grouping
from newsrec.reports.spans import Span
from newsrec.storage import articles
from newsrec.storage.log import one_reader

BEFORE = "previous_"  # starts the name of a column that is about the period before

_NAMES = pl.Schema({"key": pl.String, "number": pl.Int64, "title": pl.String, "url": pl.String})


class ReportRow(NamedTuple):
    key: str | None  # a name or an article's id; None for all that has none
    number: int | None  # this and the next two are those of an article that has arrived
    title: str | None
    url: str | None
    figures: Figures
    before: Figures


@dataclass(frozen=True)
class Report:
    by: Grouping
    span: Span
    span_before: Span
    total: Figures  # in which an article counts once, however many rows it is in
    total_before: Figures
    # In order: a `key`, which for an article is its number, the figures, and those from BEFORE.
    table: pl.DataFrame
    is_complete: bool  # False while the roll-ups are behind the log

    def __len__(self) -> int:
        return len(self.table)

    def rows(self, offset: int = 0, limit: int | None = None) -> list[ReportRow]:
        start, middle = len(_NAMES), len(_NAMES) + len(Figures._fields)
        return [
            ReportRow._make((*row[:start], Figures(*row[start:middle]), Figures(*row[middle:])))
            for row in self.named(offset, limit).iter_rows()
        ]

    def named(self, offset: int = 0, limit: int | None = None) -> pl.DataFrame:
        """Returns part of the table, with the first four fields of a `ReportRow` for its key."""
        part = self.table.slice(offset, limit)
        keys = part["key"].to_list()
        names = _articles(keys) if self.by == "article" else [(k, None, None, None) for k in keys]
        return pl.DataFrame(names, _NAMES, orient="row").hstack(part.drop("key"))


def _articles(keys: list[int | None]) -> list[tuple[str | int | None, ...]]:
    wanted = set(filter(None, keys))
    found: dict[int | None, tuple[str | int | None, ...]] = {
        each["number"]: (each["_id"], each["number"], each["title"], each.get("url"))
        for each in articles.having("number", wanted, ["number", "title", "url"])
    }
    unknown = one_reader.article_ids(wanted - found.keys())
    found |= {number: (id, None, None, None) for number, id in unknown.items()}
    return [found.get(key, (None,) * len(_NAMES)) for key in keys]
