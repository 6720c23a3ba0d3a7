"""Computes what a batch of the log adds to each roll-up."""

from collections.abc import Iterator
from typing import TypeAlias

import polars as pl

from coldstart.groups import groups_of
from exposure.newsletters import MAIL_SURFACES
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.models import ReaderProfile
from newsrec.models.rollups import (
    ArticleGroup,
    ArticleHour,
    ArticleSurface,
    Rollup,
    SiteHour,
    SourceHour,
)
from newsrec.reports import distinct
from newsrec.storage import sql
from newsrec.storage.log import stretches
from newsrec_core.event import EventType
from newsrec_core.reader import Profile
from newsrec_core.time import HOUR

# A roll-up's key, and some of its other fields. A list holds the hashes that go into a sketch.
Sums: TypeAlias = tuple[type[Rollup], pl.DataFrame]

_HOUR = (pl.col("time") // HOUR * HOUR).alias("hour")
# Whoever is sent a mail hasn't visited, and its unopened picks would sink the click rate.
_ON_SITE = ~pl.col("surface").is_in(MAIL_SURFACES).fill_null(False)


def of_pages(pages: pl.DataFrame) -> Iterator[Sums]:
    pages = pages.with_columns(_HOUR, readers=distinct.hashed(pages["reader_id"]))
    yield (
        SiteHour,
        pages.filter(_ON_SITE).group_by("hour").agg("readers", pages=pl.n_unique("sequence")),
    )
    served = _keyed(stretches.servings_in(pages))
    served = served.with_columns(articles=distinct.hashed(served["article"]))
    yield SiteHour, served.filter(_ON_SITE).group_by("hour").agg("articles", served=pl.len())
    yield SourceHour, served.filter(_ON_SITE).group_by(SourceHour.KEY).agg(served=pl.len())
    yield ArticleHour, served.group_by(ArticleHour.KEY).agg(served=pl.len())
    by_surface = served.rename({"list": "page"}).group_by(ArticleSurface.KEY)
    yield ArticleSurface, by_surface.agg("readers", served=pl.len(), last_served_at=pl.max("time"))


def of_acts(acts: pl.DataFrame, clicks: pl.DataFrame) -> Iterator[Sums]:
    """Yields the sums for a batch of events. A reader sees and reads an article at most once."""
    acts = acts.with_columns(_HOUR, readers=distinct.hashed(acts["reader_id"]))
    seen = pl.col("is_first") & (pl.col("type") == EventType.IMPRESSION.value)
    read = pl.col("is_first") & (pl.col("type") == EventType.READ.value)
    yield SiteHour, acts.group_by("hour").agg("readers", reads=read.sum())
    by_article = acts.filter(seen | read).group_by(ArticleHour.KEY)
    yield ArticleHour, by_article.agg(seen=seen.sum(), reads=read.sum())
    if len(reads := acts.filter(read)):
        yield ArticleGroup, _with_groups(reads).group_by(ArticleGroup.KEY).agg(reads=pl.len())
    for model in (SiteHour, SourceHour):
        yield model, _keyed(clicks).filter(_ON_SITE).group_by(model.KEY).agg(clicks=pl.len())


def of_dwell(gains: pl.DataFrame) -> pl.DataFrame:
    """Returns what each `SiteHour` gains from these `dwell_gains`."""
    by_hour = gains.group_by(_HOUR)
    return by_hour.agg(dwells=pl.sum("timed_reads"), dwell_seconds=pl.sum("reading_seconds"))


def _with_groups(reads: pl.DataFrame) -> pl.DataFrame:
    """Returns the reads with each reader's narrowest group. Plain SQL binds their ids quickest."""
    query = f"SELECT id, age, gender FROM {ReaderProfile._meta.db_table} WHERE id IN"
    groups = {
        id: names[0]
        for part in in_parts(reads["reader_id"].unique().to_list())
        for id, age, gender in sql.rows(f"{query} {sql.marks(part)}", *part)
        if (names := groups_of(Profile(age, gender), policy()))
    }
    return reads.with_columns(group=pl.col("reader_id").replace_strict(groups, default=pl.lit("")))


def _keyed(servings: pl.DataFrame) -> pl.DataFrame:
    return servings.with_columns(_HOUR, pl.col("surface").fill_null(""))
