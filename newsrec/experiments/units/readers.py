"""Measures readers, each afresh from the log, so that events' order of arrival doesn't matter."""

from collections.abc import Sequence

import polars as pl

from exposure.newsletters import HIGHLIGHTS
from newsrec.experiments.units import ties
from newsrec.experiments.units.window import Window, as_rows
from newsrec.models import Unsubscription
from newsrec.policy.assignment import Assignment
from newsrec.reports.reads import timed_reads_in
from newsrec.storage.log import by_unit
from newsrec_core.click_value import LONG_SECONDS
from newsrec_core.event import EventType

_TIME, _TYPE = pl.col("time"), pl.col("type")
_ON_A_PAGE = ("id", "request_id", "article")
_ENDORSING = [EventType.LIKE.value, EventType.COLLECT.value, EventType.SHARE.value]


def measured(ids: Sequence[str], window: Window, assignment: Assignment | None) -> pl.DataFrame:
    """Returns a row for each reader who had a page in their arm; with no `assignment`, any page.

    Beside the usual columns, `modules` lists each `module` of theirs with `served` and `clicks`.
    """
    pages = by_unit.pages_of(ids, window.earliest, assignment.name if assignment else "")
    acts = _after_their_pages(by_unit.acts_of(ids, window.earliest), pages)
    theirs = pages.filter(_TIME.is_between(window.since, window.until))
    if assignment:
        # A merge may have brought pages from another arm.
        arms = {id: assignment.arm_of(id).name for id in ids}
        theirs = theirs.filter(pl.col("arm") == pl.col("id").replace_strict(arms, default=None))
    units = theirs.group_by("id").agg(entered=_TIME.min())
    external = [arm.name for arm in assignment.design.arms if arm.external] if assignment else []
    before = pl.col("time") < window.started
    earlier = _clicks(_servings(pages.filter(before), acts.filter(before), []), "id")
    servings = _servings(theirs, acts, external)
    parts = (
        _clicks(servings, "id"),
        earlier.select("id", earlier_served="served", earlier_clicks="clicks"),
        activity(units, acts, pages, window),
        ties.made_by(units, window),
        _unsubscriptions(units, window),
    )
    rows = as_rows(units.with_columns(entry_day=window.day("entered")), parts)
    by_module = _clicks(servings.drop_nulls("module"), "id", "module").group_by("id")
    return rows.join(by_module.agg(modules=pl.struct("module", "served", "clicks")), "id", "left")


def activity(
    units: pl.DataFrame, acts: pl.DataFrame, pages: pl.DataFrame, window: Window
) -> pl.DataFrame:
    """Sums up what each unit did after it `entered`, and before the experiment."""
    visits = pages.filter(pl.col("surface").ne_missing(HIGHLIGHTS)).select("id", "time")
    timed = timed_reads_in(acts.rename({"id": "reader_id"}))
    spent = timed.select("time", id="reader_id", spent="dwell_seconds")
    moments = pl.concat([acts, visits, spent], how="diagonal").join(units, "id")
    after, before = _TIME.is_between("entered", window.until), _TIME.lt(window.started)

    def articles(kind: EventType, when: pl.Expr) -> pl.Expr:
        return pl.col("article").filter(when, _TYPE.eq(kind.value)).n_unique()

    days = moments.with_columns(day=window.day("time"), entry=window.day("entered"))
    return days.group_by("id").agg(
        reads=articles(EventType.READ, after),
        likes=articles(EventType.LIKE, after),
        dislikes=articles(EventType.DISLIKE, after),
        walls=articles(EventType.PAYWALL, after),
        registrations=(after & _TYPE.eq(EventType.REGISTER.value)).any(),
        subscriptions=(after & _TYPE.eq(EventType.SUBSCRIBE.value)).any(),
        seconds=pl.col("spent").filter(after).sum(),
        active_days=pl.col("day").filter(after).n_unique(),
        returned=(after & (pl.col("day") > pl.col("entry"))).any(),
        earlier_reads=articles(EventType.READ, before),
        earlier_likes=articles(EventType.LIKE, before),
        earlier_seconds=pl.col("spent").filter(before).sum(),
        earlier_days=pl.col("day").filter(before).n_unique(),
    )


def _after_their_pages(acts: pl.DataFrame, pages: pl.DataFrame) -> pl.DataFrame:
    """Moves each event to no earlier than the page it names, as its sender's clock may be slow."""
    served = pages.select("id", "request_id", served=_TIME)
    tied = acts.join(served, ["id", "request_id"], "left")
    return tied.with_columns(time=pl.max_horizontal("time", "served")).drop("served")


def _servings(pages: pl.DataFrame, acts: pl.DataFrame, external: list[str]) -> pl.DataFrame:
    """Returns a row for each serving. An external list's are known only from its events.

    It is a `click` if a read names its page, and `keen` if the reader took to the article.
    """
    tied = acts.filter(_TYPE.is_in([EventType.IMPRESSION.value, EventType.READ.value]))
    reported = tied.join(pages.filter(pl.col("arm").is_in(external)), ["id", "request_id"], "semi")
    ours = pages.select(*_ON_A_PAGE, "module").explode("article", "module").drop_nulls("article")
    served = pl.concat([ours, reported.select(_ON_A_PAGE)], how="diagonal")
    served = served.unique(_ON_A_PAGE, keep="first")
    reads = acts.filter(_TYPE.eq(EventType.READ.value)).select(_ON_A_PAGE).unique()
    keen = acts.filter(_TYPE.is_in(_ENDORSING) | (pl.col("dwell_seconds") >= LONG_SECONDS))
    clicked = served.join(reads.with_columns(click=True), _ON_A_PAGE, "left")
    return clicked.join(keen.select("id", "article", keen=True).unique(), ["id", "article"], "left")


def _clicks(servings: pl.DataFrame, *by: str) -> pl.DataFrame:
    engaged = (pl.col("click") & pl.col("keen")).sum()
    return servings.group_by(by).agg(served=pl.len(), clicks=pl.sum("click"), engaged=engaged)


def _unsubscriptions(units: pl.DataFrame, window: Window) -> pl.DataFrame:
    found = Unsubscription.objects.filter(reader_id__in=units["id"].to_list())
    schema = {"id": pl.String, "channel": pl.String, "time": pl.Int64}
    rows = pl.DataFrame(
        list(found.values_list("reader_id", "channel", "time")), schema, orient="row"
    )
    channel = pl.col("channel")
    return (
        rows.join(units, "id")
        .filter(_TIME.is_between("entered", window.until))
        .group_by("id")
        .agg(
            unsubscribes=(channel == Unsubscription.MAIL).any(),
            push_opt_outs=(channel == Unsubscription.PUSH).any(),
        )
    )
