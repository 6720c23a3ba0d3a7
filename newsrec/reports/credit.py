"""Credits events to the servings that led to them.

A serving that is returned has its page's `time`, and in `act` the `sequence` of the event.
"""

import polars as pl

from newsrec.storage.log import stretches
from newsrec_core.event import EventType
from newsrec_core.time import DAY, MINUTE
from ranking.marks import UPDATED

CLICK_WITHIN = DAY  # of being served, for a read to be a click
CLOCK_SLACK = MINUTE  # a client's clock may put a read just before its page

_PAIR = ("reader_id", "article")
_ACT = pl.col("sequence").alias("act"), pl.col("time").alias("acted_at")


def seen_servings(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the servings of which these events bring the first impression.

    Of the impressions that name no page, only a reader's first of an article counts.
    """
    impressions = acts.filter(type=EventType.IMPRESSION.value)
    named = _named_by(impressions.filter("is_first_on_page"))
    return pl.concat([named, _latest_before(unmatched(impressions.filter("is_first"), named))])


def clicked_servings(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the servings that these events click on.

    A reader's first read of an article is a click on the page that it names, or else on the latest
    that can have led to it. A later read is one only if that page said the article was updated.
    """
    reads = acts.filter(type=EventType.READ.value)
    returns = _in_time(_named_by(reads.filter("is_first_on_page", ~pl.col("is_first"))))
    return pl.concat([_leading_to(reads.filter("is_first")), returns.filter(source=UPDATED.source)])


def placed(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the rows with the `surface` and `module` that led to each, as they would to a click.

    They need a `reader_id`, an `article`, a `time` and a `request_id`.
    """
    numbered = acts.with_columns(sequence=pl.int_range(pl.len()))
    return placed_by(numbered, _leading_to(numbered)).drop("sequence")


def placed_by(acts: pl.DataFrame, servings: pl.DataFrame) -> pl.DataFrame:
    """Returns the events with the `surface` and `module` of their servings, or with nulls."""
    places = servings.select("surface", "module", sequence="act").unique("sequence")
    return acts.join(places, "sequence", "left", maintain_order="left")


def unmatched(acts: pl.DataFrame, servings: pl.DataFrame) -> pl.DataFrame:
    """Returns the events that none of these servings is credited with."""
    return acts.join(servings, left_on="sequence", right_on="act", how="anti")


def _leading_to(acts: pl.DataFrame) -> pl.DataFrame:
    named = _in_time(_named_by(acts))
    return pl.concat([named, _latest_before(unmatched(acts, named))])


def _named_by(acts: pl.DataFrame) -> pl.DataFrame:
    pages = stretches.pages_named(acts["request_id"].drop_nulls().unique().to_list())
    key = (*_PAIR, "request_id")
    return stretches.servings_in(pages).join(acts.select(*key, *_ACT), key)


def _latest_before(acts: pl.DataFrame) -> pl.DataFrame:
    since = (acts.select(pl.min("time")).item() or 0) - CLICK_WITHIN
    served = stretches.servings_in(stretches.pages_of(acts["reader_id"].unique().to_list(), since))
    pairs = served.join(acts.select(*_PAIR, *_ACT), _PAIR)
    return _in_time(pairs).sort("time", "sequence").unique("act", keep="last")


def _in_time(pairs: pl.DataFrame) -> pl.DataFrame:
    wait = pl.col("acted_at") - pl.col("time")
    return pairs.filter(wait.is_between(-CLOCK_SLACK, CLICK_WITHIN))
