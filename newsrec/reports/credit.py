"""Credits impressions and reads to the servings that led to them."""

import polars as pl

from newsrec.storage.log import stretches
from newsrec_core.event import EventType
from newsrec_core.time import DAY, MINUTE
from ranking.marks import UPDATED

CLICK_WITHIN = DAY  # of being served, for a read to be a click
CLOCK_SLACK = MINUTE  # a client's clock may put a read just before its page

_PAIR = ("reader_id", "article")


def seen_servings(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the servings of which these events bring the first impression."""
    return _named_by(acts.filter("is_first_on_page", type=EventType.IMPRESSION.value))


def clicked_servings(acts: pl.DataFrame) -> pl.DataFrame:
    """Returns the servings that these events click on.

    A reader's first read of an article is a click on the page that it names, or else on the latest
    that can have led to it. A later read is one only if that page said the article was updated.
    """
    reads = acts.filter(type=EventType.READ.value)
    firsts = reads.filter("is_first")
    named = _in_time(_named_by(firsts))
    returns = _in_time(_named_by(reads.filter("is_first_on_page", ~pl.col("is_first"))))
    others = _latest_before(firsts.join(named, _PAIR, "anti"))
    return pl.concat([named, returns.filter(source=UPDATED.source), others])


def _named_by(acts: pl.DataFrame) -> pl.DataFrame:
    pages = stretches.pages_named(acts["request_id"].drop_nulls().unique().to_list())
    key = (*_PAIR, "request_id")
    return stretches.servings_in(pages).join(acts.select(*key, acted_at="time"), key)


def _latest_before(reads: pl.DataFrame) -> pl.DataFrame:
    since = (reads.select(pl.min("time")).item() or 0) - CLICK_WITHIN
    served = stretches.servings_in(stretches.pages_of(reads["reader_id"].unique().to_list(), since))
    pairs = served.join(reads.select(*_PAIR, acted_at="time"), _PAIR)
    return _in_time(pairs).sort("time", "sequence").unique(_PAIR, keep="last")


def _in_time(pairs: pl.DataFrame) -> pl.DataFrame:
    wait = pl.col("acted_at") - pl.col("time")
    return pairs.filter(wait.is_between(-CLOCK_SLACK, CLICK_WITHIN))
