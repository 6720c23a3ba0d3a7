"""Related lists for tables of articles and events, with no stores."""

import numpy as np
import polars as pl

from newsrec.base.config import Config
from newsrec.related.lists import RelatedLists
from newsrec.text.copies import assign_copy_sets
from newsrec.text.document import Document, text_of
from newsrec.text.embeddings import embedded
from newsrec.text.sketch import sketch
from newsrec_core.arrays import Mask
from newsrec_core.time import DAY, NEVER


def relate(
    articles: pl.DataFrame, events: pl.DataFrame, top: int, config: Config
) -> dict[str, list[str]]:
    """Returns a related list for every article id. Of two rows with one id, the later counts."""
    times = pl.concat([articles["published_at"], events["time"]]).drop_nulls().to_numpy()
    now = int(times.max()) if len(times) else 0  # it also stands in for a missing time
    articles = articles.unique("id", keep="last", maintain_order=True).with_row_index("number", 1)
    articles = articles.with_columns(pl.col("published_at").fill_null(now))
    events = events.with_columns(pl.col("time").fill_null(now))
    lists = RelatedLists(top)
    lists.put(_documents(articles, config.embedding_model))
    reads = _reads(events, articles, since=now - config.related_days * DAY)
    lists.add_reads(*(column.to_numpy() for column in reads))
    ids = dict(articles.select("number", "id").iter_rows())
    related = lists.refresh(_allowed(articles, now))
    return {id: [ids[other] for other in related[number]] for number, id in ids.items()}


def _documents(articles: pl.DataFrame, model: str) -> list[Document]:
    rows = articles.to_dicts()
    copy_sets = assign_copy_sets({row["number"]: sketch(*text_of(row)) for row in rows})
    documents = [Document.of(row | {"copy_of": copy_sets[row["number"]]}) for row in rows]
    return embedded(documents, rows, model)


def _reads(events: pl.DataFrame, articles: pl.DataFrame, since: int) -> pl.DataFrame:
    """Returns each read's reader, article and time, as numbers, in order of time."""
    return (
        events.filter(pl.col("type") == "read", pl.col("time") >= since)
        .join(articles.select("number", article_id="id"), on="article_id")
        .select(pl.col("reader_id").rank("dense"), "number", "time")
        .sort("time", "reader_id", "number")
    )


def _allowed(articles: pl.DataFrame, now: int) -> Mask:
    stands = pl.col("withdrawn_at").is_null() & pl.col("retraction").is_null()
    live = (pl.col("expires_at").fill_null(NEVER) > now) & stands
    return np.insert(articles.select(live).to_series().to_numpy(), 0, False)
