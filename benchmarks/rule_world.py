"""Random inputs for the SQL rule, and the same rule written the plain way."""

from pathlib import Path

import numpy as np
import polars as pl

from newsrec.offline.sql_rule.inputs import ArticleTables, ReaderTables
from newsrec.offline.sql_rule.rule import SqlRule

CROSS_JOIN = SqlRule(
    Path("cross join"),
    """
    SELECT *, base * ((category_relevance + publisher_relevance) / 2) + keyword_bonus AS score
    FROM (
      SELECT r.reader_id, a.article,
        CASE WHEN best > 0 THEN 1000 * a.score / best ELSE 0 END AS base,
        c.relevance AS category_relevance, p.relevance AS publisher_relevance,
        COALESCE(bonus, 0) AS keyword_bonus
      FROM (SELECT DISTINCT reader_id FROM relevances) r
      CROSS JOIN (SELECT *, MAX(score) OVER (PARTITION BY category) AS best FROM articles) a
      JOIN relevances c
        ON c.reader_id = r.reader_id AND c.kind = 'category' AND c.value = a.category
      JOIN relevances p
        ON p.reader_id = r.reader_id AND p.kind = 'publisher' AND p.value = a.publisher
      LEFT JOIN (
        SELECT reader_id, article, :keyword_bonus * MAX(relevance) AS bonus
        FROM relevances JOIN keywords ON kind = 'keyword' AND keyword = value GROUP BY 1, 2
      ) b ON b.reader_id = r.reader_id AND b.article = a.article
      LEFT JOIN seen s ON s.reader_id = r.reader_id AND s.article = a.article
      WHERE s.article IS NULL AND c.relevance > 0 AND p.relevance > 0
    ) pairs
    """,
)


def stock(random: np.random.Generator, articles: int, labels: int, scores: int) -> ArticleTables:
    """Makes articles with so many labels of each kind. With few `scores`, there are many ties."""

    def drawn(kind: str) -> list[str]:
        return [f"{kind} {number}" for number in random.integers(labels, size=articles)]

    numbers = pl.int_range(1, articles + 1, dtype=pl.Int32, eager=True)
    rows = {
        "article": numbers,
        "id": numbers.cast(pl.String),
        "category": drawn("category"),
        "publisher": drawn("publisher"),
        "score": random.integers(scores, size=articles).astype(float),
        "hours_old": np.zeros(articles),
    }
    return ArticleTables(
        pl.DataFrame(rows), pl.DataFrame({"article": numbers, "keyword": drawn("keyword")})
    )


def audience(
    random: np.random.Generator, readers: int, articles: int, labels: int, **draws: int
) -> ReaderTables:
    """Makes readers. `draws` gives the count of each kind of relevance, and of `seen`."""

    def pairs(each: int, of: int) -> pl.DataFrame:
        drawn = {
            "reader_id": np.repeat(np.arange(readers), each),
            "number": random.integers(of, size=readers * each),
        }
        return pl.DataFrame(drawn).unique(maintain_order=True).cast({"reader_id": pl.String})

    seen = pairs(draws.pop("seen"), articles).select(
        "reader_id", article=pl.col("number").cast(pl.Int32) + 1
    )
    relevances = pl.concat(
        pairs(each, labels).select(
            "reader_id", kind=pl.lit(kind), value=pl.format(kind + " {}", "number")
        )
        for kind, each in draws.items()
    )
    tenths = random.integers(11, size=len(relevances)) / 10
    return ReaderTables(relevances.with_columns(relevance=tenths), seen)
