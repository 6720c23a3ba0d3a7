"""Computes what a batch of the log adds to each roll-up."""

from collections.abc import Iterator
from typing import TypeAlias

import polars as pl

from coldstart.groups import groups_of
from newsrec.base.config import policy
from newsrec.models.rollups import (
    ArticleGroup,
    ArticleHour,
    ArticleSurface,
    Rollup,
    SiteHour,
    SourceHour,
)
from newsrec.pages.readers import profiles_of
from newsrec.reports import distinct
from newsrec.reports.reads import timed_reads_in
from newsrec.storage.log import stretches
from newsrec_core.event import EventType
from newsrec_core.time import DAY, HOUR, MINUTE

CLICK_WITHIN = DAY  # of being served, for a read to be a click
CLOCK_SLACK = MINUTE  # a client's clock may put a read just before its page

# A roll-up's key, and some of its other fields. A list holds the hashes that go into a sketch.
Sums: TypeAlias = tuple[type[Rollup], pl.DataFrame]

_HOUR = (pl.col("time") // HOUR * HOUR).alias("hour")


def of_pages(pages: pl.DataFrame) -> Iterator[Sums]:
    pages = pages.with_columns(_HOUR, readers=distinct.hashed(pages["reader_id"]))
    yield SiteHour, pages.group_by("hour").agg("readers", pages=pl.len())
    served = stretches.servings_in(pages).with_columns(pl.col("surface").fill_null(""))
    served = served.with_columns(articles=distinct.hashed(served["article"]))
    yield SiteHour, served.group_by("hour").agg("articles", served=pl.len())
    yield SourceHour, served.group_by(SourceHour.KEY).agg(served=pl.len())
    yield ArticleHour, served.group_by(ArticleHour.KEY).agg(served=pl.len())
    by_surface = served.group_by(ArticleSurface.KEY)
    yield ArticleSurface, by_surface.agg("readers", served=pl.len(), last_served_at=pl.max("time"))


def of_acts(acts: pl.DataFrame) -> Iterator[Sums]:
    """Yields the sums for a batch of events. A reader sees and reads an article at most once."""
    acts = acts.with_columns(_HOUR, readers=distinct.hashed(acts["reader_id"]))
    seen = pl.col("is_first") & (pl.col("type") == EventType.IMPRESSION.value)
    read = pl.col("is_first") & (pl.col("type") == EventType.READ.value)
    yield SiteHour, acts.group_by("hour").agg("readers", reads=read.sum())
    by_article = acts.filter(seen | read).group_by(ArticleHour.KEY)
    yield ArticleHour, by_article.agg(seen=seen.sum(), reads=read.sum())
    if len(reads := acts.filter(read)):
        yield ArticleGroup, _with_groups(reads).group_by(ArticleGroup.KEY).agg(reads=pl.len())
        clicks = _clicked_servings(reads)
        yield SiteHour, clicks.group_by("hour").agg(clicks=pl.len())
        yield SourceHour, clicks.group_by(SourceHour.KEY).agg(clicks=pl.len())


def of_dwell(events: pl.DataFrame, summed: int) -> pl.DataFrame:
    """Returns each `SiteHour`'s gain in dwell from these events. Those to `summed` are in it.

    A later event may lengthen a read that is counted already, so each is taken out and put in anew.
    """
    earlier = timed_reads_in(events.filter(pl.col("sequence") <= summed))
    signed = (timed_reads_in(events).with_columns(sign=1), earlier.with_columns(sign=-1))
    by_hour = pl.concat(signed).group_by(_HOUR)
    return by_hour.agg(dwells=pl.sum("sign"), dwell_seconds=pl.col("dwell_seconds").dot("sign"))


def _with_groups(reads: pl.DataFrame) -> pl.DataFrame:
    profiles = profiles_of(reads["reader_id"].unique().to_list())
    groups = {id: names[0] for id, each in profiles.items() if (names := groups_of(each, policy()))}
    return reads.with_columns(group=pl.col("reader_id").replace_strict(groups, default=pl.lit("")))


def _clicked_servings(reads: pl.DataFrame) -> pl.DataFrame:
    """Returns, for each read that had one, the latest serving that can have led to it."""
    since = reads.select(pl.min("time")).item() - CLICK_WITHIN
    served = stretches.servings_in(stretches.pages_of(reads["reader_id"].unique().to_list(), since))
    pairs = served.join(
        reads.select("reader_id", "article", read_at="time"), ["reader_id", "article"]
    )
    led = pairs.filter((pl.col("read_at") - pl.col("time")).is_between(-CLOCK_SLACK, CLICK_WITHIN))
    return led.sort("time").unique(["reader_id", "article"], keep="last").with_columns(_HOUR)
