"""Related lists for tables of articles and events, with no stores."""

from typing import Any

import numpy as np
import polars as pl

from newsrec.related.lists import RelatedLists
from newsrec.text.arrays import Mask
from newsrec.text.copies import assign_copy_sets
from newsrec.text.document import Document
from newsrec.text.sketch import sketch
from newsrec.text.terms import count_terms
from newsrec_core.time import DAY, NEVER

READS_WINDOW = 30 * DAY

ARTICLE_COLUMNS = pl.Schema(
    dict.fromkeys(("id", "title", "body", "summary", "category"), pl.String())
    | dict.fromkeys(("published_at", "expires_at", "withdrawn_at"), pl.Int64())
)
EVENT_COLUMNS = pl.Schema(
    dict.fromkeys(("reader_id", "article_id", "type"), pl.String()) | {"time": pl.Int64()}
)


def relate(articles: pl.DataFrame, events: pl.DataFrame, top: int) -> dict[str, list[str]]:
    """A list for every article id. The newest time in either table is now, as is a missing one.

    Of two rows with one id, the later counts.
    """
    times = pl.concat([articles["published_at"], events["time"]]).drop_nulls().to_numpy()
    now = int(times.max()) if len(times) else 0
    articles = articles.unique("id", keep="last", maintain_order=True).with_row_index("number", 1)
    lists = RelatedLists(top)
    lists.put(_documents(articles.with_columns(pl.col("published_at").fill_null(now))))
    lists.add_reads(*(column.to_numpy() for column in _reads(events, articles, now)))
    ids = dict(articles.select("number", "id").iter_rows())
    related = lists.refresh(_allowed(articles, now))
    return {ids[number]: [ids[other] for other in others] for number, others in related.items()}


def _documents(articles: pl.DataFrame) -> list[Document]:
    rows = {row["number"]: row for row in articles.iter_rows(named=True)}
    copy_sets = assign_copy_sets({number: sketch(*_text(row)) for number, row in rows.items()})
    return [
        Document(
            number=number,
            terms=count_terms(*_text(row)),
            published_at=row["published_at"],
            copy_set=copy_sets[number],
            category=row["category"] or "",
        )
        for number, row in rows.items()
    ]


def _text(row: dict[str, Any]) -> tuple[str, str]:
    return row["title"] or "", row["body"] or row["summary"] or ""


def _reads(events: pl.DataFrame, articles: pl.DataFrame, now: int) -> pl.DataFrame:
    """Reader, article and time, as numbers, in order of time."""
    return (
        events.with_columns(pl.col("time").fill_null(now))
        .filter(pl.col("type") == "read", pl.col("time") >= now - READS_WINDOW)
        .join(articles.select("number", article_id="id"), on="article_id")
        .select(pl.col("reader_id").rank("dense"), "number", "time")
        .sort("time", "reader_id", "number")
    )


def _allowed(articles: pl.DataFrame, now: int) -> Mask:
    live = (pl.col("expires_at").fill_null(NEVER) > now) & pl.col("withdrawn_at").is_null()
    return np.insert(articles.select(live).to_series().to_numpy(), 0, False)
