"""Counts each subject's readers, now and before, on the whole site and in each region.

A reader counts once for a subject in a span, however much of it they read.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from hotlist.trends import expected_readers, surprise
from newsrec_core.arrays import Floats
from newsrec_core.article import Article
from newsrec_core.catalogue import SUBJECTS

EVERYWHERE = ""
KEPT = 20  # topics, and stories, for each region
ARTICLES = 10  # of each
_KEY = ("region", "subject")
_READERS = pl.col("reader").n_unique()
_SUBJECT = pl.col("subject").cast(pl.String)
_SUBJECTS = {"article": pl.Int32, "subject": pl.Categorical, "name": pl.String}


class Baseline(NamedTuple):
    subjects: pl.DataFrame  # region, subject, before, all_before
    regions: pl.DataFrame  # region, all_ever

    @property
    def visits(self) -> int:
        """How many readers it rests on, each counted once in a span."""
        return max(self.regions["all_ever"], default=0)


def subjects_of(articles: Iterable[Article]) -> pl.DataFrame:
    rows = [(article.number, *subject) for article in articles for subject in _subjects(article)]
    table = pl.DataFrame(rows, _SUBJECTS, orient="row")
    return table.unique(["article", "subject"], keep="first", maintain_order=True)


def baseline_of(reads: pl.DataFrame, subjects: pl.DataFrame, end: int, span: int) -> Baseline:
    """Returns the baseline from reads before `end`. A subject's starts when it was first read."""
    visits = _everywhere_too(reads).with_columns(slot=(end - 1 - pl.col("time")) // span)
    visits = visits.select("region", "slot", "article", visit=pl.struct("reader", "slot").hash())
    by_slot = visits.group_by("region", "slot").agg(all=pl.col("visit").n_unique()).sort("slot")
    since = by_slot.select("region", "slot", all_before=pl.col("all").cum_sum().over("region"))
    counts = (
        visits.lazy()
        .join(subjects.lazy().drop("name"), "article")
        .group_by(_KEY)
        .agg(before=pl.col("visit").n_unique(), slot=pl.col("slot").max())
        .collect()
    )
    regions = by_slot.group_by("region").agg(all_ever=pl.col("all").sum())
    return Baseline(counts.join(since, ["region", "slot"]).drop("slot"), regions)


def trending(
    reads: pl.DataFrame, subjects: pl.DataFrame, baseline: Baseline, fewest: int
) -> pl.DataFrame:
    """Returns a row for each region and trend, the most surprising first."""
    reads = _everywhere_too(reads)
    about = reads.join(subjects, "article")
    counts = _with_expected(
        about.group_by(_KEY)
        .agg(pl.col("name").min(), readers=_READERS)
        .with_columns(kind=_SUBJECT.str.split(":").list.first())
        .join(reads.group_by("region").agg(all_now=_READERS), "region"),
        baseline,
    )
    scores = surprise(_floats(counts, "readers"), _floats(counts, "expected"), fewest)
    best = (
        counts.with_columns(surprise=scores)
        .filter(pl.col("surprise") > 0)
        .sort(-pl.col("surprise"), _SUBJECT)
        .filter(pl.int_range(pl.len()).over("region", "kind") < KEPT)
    )
    most_read = pl.col("article").sort_by("readers", "article", descending=True).head(ARTICLES)
    by_article = about.join(best, _KEY, "semi").group_by(*_KEY, "article").agg(readers=_READERS)
    return best.join(by_article.group_by(_KEY).agg(articles=most_read), _KEY, maintain_order="left")


def _with_expected(counts: pl.DataFrame, baseline: Baseline) -> pl.DataFrame:
    """Adds `expected` readers. A subject with no baseline is held to the other new stories."""
    counts = counts.join(baseline.regions, "region").join(baseline.subjects, _KEY, "left")
    is_new, readers = pl.col("before").is_null(), pl.col("readers").cast(float)
    new_story = is_new & (pl.col("kind") == "story")
    others = ((readers * new_story).sum() - readers) / new_story.sum().clip(1)
    counts = counts.with_columns(
        pl.col("before").fill_null(0),
        pl.col("all_before").fill_null(pl.col("all_ever")),
        least=pl.when(is_new).then(others.over("region")).otherwise(0),
    )
    own = expected_readers(*(_floats(counts, name) for name in ("before", "all_before", "all_now")))
    return counts.with_columns(expected=np.maximum(own, _floats(counts, "least")))


def _floats(table: pl.DataFrame, name: str) -> Floats:
    return table[name].cast(float).to_numpy()


def _subjects(article: Article) -> Iterator[tuple[str, str]]:
    """Yields an article's subjects with their names. A story has none: its top piece names it."""
    yield f"story:{article.story or article.copy_of or article.number}", ""
    for topic in (article.category, *article.tags[:SUBJECTS], *article.keywords[:SUBJECTS]):
        if topic:
            yield f"topic:{topic.casefold()}", topic


def _everywhere_too(reads: pl.DataFrame) -> pl.DataFrame:
    everywhere = reads.with_columns(region=pl.lit(EVERYWHERE, pl.Categorical))
    return pl.concat([everywhere, reads.drop_nulls("region")])
