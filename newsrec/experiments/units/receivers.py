"""Measures articles, authors and accounts by the attention that they received.

All of them count, recommended or not, since being recommended is the very thing that differs.
"""

from collections.abc import Sequence

import polars as pl

from newsrec.experiments.units import conversions, readers, ties
from newsrec.experiments.units.window import Window, as_rows
from newsrec.models import SocialAccount
from newsrec.models.experiment_design import Unit
from newsrec.policy.variants import author_ids
from newsrec.reports.reads import timed_reads_in
from newsrec.storage import articles
from newsrec.storage.log import by_unit
from newsrec_core.byline import authors_in
from newsrec_core.event import EventType

_COUNTED = {
    "reads": EventType.READ,
    "likes": EventType.LIKE,
    "dislikes": EventType.DISLIKE,
    "walls": EventType.PAYWALL,
    "registrations": EventType.REGISTER,
    "subscriptions": EventType.SUBSCRIBE,
}


def works_of(unit: Unit, window: Window, now: int) -> pl.DataFrame:
    """Returns each article's or author's `id`, with the number of each `article` of theirs."""
    published = {"published_at": {"$lte": min(now, window.until)}}
    rows = [
        (id, each["number"])
        for each in articles.collection().find(published, ["number", "author"])
        for id in (
            [each["_id"]] if unit == "article" else author_ids(authors_in(each.get("author") or ""))
        )
    ]
    return pl.DataFrame(rows, {"id": pl.String, "article": pl.Int32}, orient="row")


def measured_works(ids: Sequence[str], works: pl.DataFrame, window: Window) -> pl.DataFrame:
    theirs, units = works.filter(pl.col("id").is_in(ids)), _from_the_start(ids, window)
    numbers = theirs["article"].unique().to_list()

    def received(start: int, end: int, prefix: str) -> pl.DataFrame:
        sums = by_unit.received_by(numbers, start, end)
        counts = {
            prefix + name: pl.col("readers").filter(type=kind.value).sum()
            for name, kind in _COUNTED.items()
        }
        counts[f"{prefix}seconds"] = pl.sum("dwell_seconds")
        seconds = (
            timed_reads_in(events).group_by("article").agg(pl.sum("dwell_seconds"))
            for events in by_unit.reads_of(numbers, start, end)
        )
        credited = [] if prefix else [conversions.credited_to(numbers, start, end)]
        figures = pl.concat([sums, *credited, *seconds], how="diagonal")
        return theirs.join(figures, "article").group_by("id").agg(**counts)

    earlier = received(window.earliest, window.started - 1, "earlier_")
    parts = received(window.since, window.until, ""), earlier, ties.gained_by(units, window)
    return as_rows(units, parts)


def accounts() -> list[str]:
    """Returns the ids of the accounts that can be suggested: those that someone follows."""
    return list(SocialAccount.objects.filter(followers__gt=0).values_list("id", flat=True))


def measured_accounts(ids: Sequence[str], window: Window) -> pl.DataFrame:
    """Returns a row for each account: the follows that it gained, and how active it was."""
    units = _from_the_start(ids, window)
    acts, pages = by_unit.acts_of(ids, window.earliest), by_unit.pages_of(ids, window.earliest, "")
    return as_rows(
        units, (ties.gained_by(units, window), readers.activity(units, acts, pages, window))
    )


def _from_the_start(ids: Sequence[str], window: Window) -> pl.DataFrame:
    units = pl.Series("id", ids, pl.String).to_frame()
    return units.with_columns(entered=pl.lit(window.since, pl.Int64))
