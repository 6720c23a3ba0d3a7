"""Related lists and stories for tables of articles and events, with no stores."""

from operator import itemgetter
from typing import Any, TypedDict

import numpy as np
import polars as pl

from newsrec.base.config import Config
from newsrec.related.lists import RelatedLists
from newsrec.text.collection import Collection
from newsrec.text.copies.sets import assign_copy_sets
from newsrec.text.copies.sketch import sketch
from newsrec.text.document import Document, text_of
from newsrec.text.embeddings import embedded
from newsrec.text.stories.given import given_story
from newsrec_core.arrays import Mask
from newsrec_core.time import DAY, NEVER

_IS_EDITORIAL = pl.col("kind").ne_missing("sponsored")


class Row(TypedDict):
    id: str
    article_ids: list[str]
    story: str


def relate(articles: pl.DataFrame, events: pl.DataFrame, top: int, config: Config) -> list[Row]:
    """Returns each article's related list and story. Of two rows with one id, the later counts."""
    times = pl.concat([articles["published_at"], events["time"]]).drop_nulls().to_numpy()
    now = int(times.max()) if len(times) else 0  # it also stands in for a missing time
    articles = articles.unique("id", keep="last", maintain_order=True).with_row_index("number", 1)
    articles = articles.with_columns(pl.col("published_at").fill_null(now))
    events = events.with_columns(pl.col("time").fill_null(now))
    lists, rows = RelatedLists(top), articles.to_dicts()
    lists.put(_documents(rows, config.embedding_model))
    reads = _reads(events, articles, since=now - config.related_days * DAY)
    lists.add_reads(*(column.to_numpy() for column in reads))
    ids = dict(articles.select("number", "id").iter_rows())
    related = lists.refresh(_allowed(articles, now))
    stories = _stories(rows, lists.collection)
    return [
        Row(id=id, article_ids=[ids[other] for other in related[number]], story=stories[number])
        for number, id in ids.items()
    ]


def _documents(rows: list[dict[str, Any]], model: str) -> list[Document]:
    copy_sets = assign_copy_sets({row["number"]: sketch(*text_of(row)) for row in rows})
    documents = [Document.of(row | {"copy_of": copy_sets[row["number"]]}) for row in rows]
    return embedded(documents, rows, model)


def _stories(rows: list[dict[str, Any]], collection: Collection) -> dict[int, str]:
    """Returns each article's story by number: the publisher's id, or else its first piece's id."""
    in_order = sorted(rows, key=itemgetter("published_at", "number"))
    for row in in_order:
        collection.give_stories([row])
        collection.story(row["number"])
    names = {given_story(row): row["story"] for row in rows if row["story"]}
    taken, stories = set(names.values()), {}
    for row in in_order:
        piece = collection.documents[row["number"]].copy_set
        story = given_story(row) or collection.stories.story_of[piece]
        if story not in names:
            names[story] = _unused(row["id"], taken)
            taken.add(names[story])
        stories[row["number"]] = row["story"] or names[story]
    return stories


def _unused(name: str, taken: set[str]) -> str:
    """Returns the name, marked if need be: a publisher may number stories as it does articles."""
    while name in taken:
        name += "*"
    return name


def _reads(events: pl.DataFrame, articles: pl.DataFrame, since: int) -> pl.DataFrame:
    """Returns each read's reader, article and time, as numbers, in order of time."""
    return (
        events.filter(pl.col("type") == "read", pl.col("time") >= since)
        .join(articles.filter(_IS_EDITORIAL).select("number", article_id="id"), on="article_id")
        .select(pl.col("reader_id").rank("dense"), "number", "time")
        .sort("time", "reader_id", "number")
    )


def _allowed(articles: pl.DataFrame, now: int) -> Mask:
    stands = pl.col("withdrawn_at").is_null() & pl.col("retraction").is_null()
    live = (pl.col("expires_at").fill_null(NEVER) > now) & stands & _IS_EDITORIAL
    return np.insert(articles.select(live).to_series().to_numpy(), 0, False)
