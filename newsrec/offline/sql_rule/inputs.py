"""The tables that a rule is given, made from a catalogue and from readers' acts."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from newsrec.offline.dislikes import without_undone
from newsrec.offline.sql_rule.relevance import computed
from newsrec_core.arrays import Numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import EventType
from newsrec_core.snapshot import RankedList
from newsrec_core.time import HOUR

_SEEN = [EventType.IMPRESSION.value, EventType.READ.value, EventType.DISLIKE.value]
_ARTICLES = {
    "article": pl.Int32,
    "id": pl.String,
    "category": pl.String,
    "publisher": pl.String,
    "score": pl.Float64,
    "hours_old": pl.Float64,
}


class ArticleTables(NamedTuple):
    articles: pl.DataFrame
    keywords: pl.DataFrame


class ReaderTables(NamedTuple):
    relevances: pl.DataFrame
    seen: pl.DataFrame


def labels_of(catalogue: Catalogue) -> pl.DataFrame:
    """Returns a row for each article's category, publisher and keyword; "" for a missing one.

    A sponsored article has none, so what readers do to it adds to no relevance.
    """
    rows = [
        (article.number, kind, value)
        for article in catalogue.articles.values()
        if not article.is_sponsored
        for kind, values in (
            ("category", [article.category]),
            ("publisher", [article.publisher]),
            ("keyword", article.keywords),
        )
        for value in {each.casefold() for each in values}
    ]
    schema = {"article": pl.Int32, "kind": pl.String, "value": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def article_tables(
    catalogue: Catalogue,
    labels: pl.DataFrame,
    showable: Numbers,
    scores: Mapping[int, float],
    hot: RankedList,
    time: int,
) -> ArticleTables:
    """Returns the tables about articles. An article with no score of its own has its hot value."""
    rows = []
    values, ages = hot.values_of(showable), (time - catalogue.last_news(showable, time)) / HOUR
    for number, value, age in zip(showable.tolist(), values.tolist(), ages.tolist(), strict=True):
        article = catalogue.articles[number]
        facets = article.category.casefold(), article.publisher.casefold()
        rows.append((number, article.id, *facets, scores.get(number, value), age))
    articles = pl.DataFrame(rows, _ARTICLES, orient="row")
    keywords = labels.filter(kind="keyword").join(articles, "article", "semi")
    return ArticleTables(articles, keywords.select("article", keyword="value"))


def reader_tables(acts: pl.DataFrame, imported: pl.DataFrame, labels: pl.DataFrame) -> ReaderTables:
    """Returns the tables about readers. Imported categories or publishers replace all computed."""
    acts = without_undone(acts)
    described = imported.filter(pl.col("kind") != "keyword")
    worked_out = computed(acts.join(described, "reader_id", "anti"), labels)
    relevances = pl.concat([imported, worked_out.join(imported, ["reader_id", "kind"], "anti")])
    seen = acts.filter(pl.col("type").is_in(_SEEN)).select("reader_id", "article").unique()
    return ReaderTables(relevances, seen)
