"""Makes a report from the roll-ups: each row's figures in a period, and in the period before.

report = report_on(Question("author", Span.asked(None, None, now)), catalogue, now)
report.total.reads, [(row.key, row.figures.reads, row.before.reads) for row in report.rows()]
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from newsrec.reports import backfill, conversions, days, groupings, tail, visitors
from newsrec.reports.figures import SUMS, Figures, from_sums
from newsrec.reports.groupings import LABELS, PLACES, Grouping
from newsrec.reports.periods import Period
from newsrec.reports.report import BEFORE, Report
from newsrec.reports.spans import Span
from newsrec_core.catalogue import Catalogue

ORDERS = tuple(sign + name for name in Figures._fields for sign in ("-", ""))


@dataclass(frozen=True)
class Question:
    by: Grouping
    span: Span
    order: str = "-reads"  # one of ORDERS
    only: Mapping[str, str] = field(default_factory=dict)  # a value for any of `groupings.FILTERS`
    editions: frozenset[str] = frozenset()  # that the asker is bound to, casefolded


def report_on(question: Question, catalogue: Catalogue, now: int) -> Report:
    """Returns the report. It has a row for all that has any figure in either period."""
    spans = question.span.so_far(now), question.span.before(now)
    columns: list[str] = [question.by] if question.by in PLACES else []
    current, before = (
        _sums(question, [span.start, span.end], columns, catalogue, now) for span in spans
    )
    renamed = before.rename({name: BEFORE + name for name in SUMS})
    both = pl.concat([current, renamed], how="diagonal")
    sums, figures = (
        pl.col(*SUMS, *(BEFORE + name for name in SUMS)),
        from_sums() + from_sums(BEFORE),
    )
    totals = both.select(sums.sum()).select(figures).row(0)
    table = (
        _keyed(both, question, catalogue).group_by("key").agg(sums.sum()).select("key", *figures)
    )
    return Report(
        by=question.by,
        span=spans[0],
        span_before=spans[1],
        total=Figures(*totals[: len(Figures._fields)]),
        total_before=Figures(*totals[len(Figures._fields) :]),
        table=table.sort(
            [question.order.removeprefix("-"), "reads", "served", "key"],
            descending=[question.order.startswith("-"), True, True, False],
            nulls_last=True,
        ),
        is_complete=backfill.is_done() and not tail.is_behind(now),
    )


def over_time(
    question: Question, catalogue: Catalogue, now: int
) -> tuple[Period, list[Figures], list[Figures]]:
    """Returns the period's steps, the totals of each, and those of each step before the period."""

    def totals(starts: Sequence[int], end: int) -> list[Figures]:
        sums = _sums(question, [*starts, end], ["step"], catalogue, now)
        steps = pl.DataFrame({"step": range(len(starts))})
        steps = steps.join(sums.group_by("step").agg(pl.sum(*SUMS)), "step", "left").sort("step")
        return [Figures(*row) for row in steps.fill_null(0).select(from_sums()).iter_rows()]

    span, before = question.span.so_far(now), question.span.before(now)
    period = span.steps()
    earlier = totals(before.steps(period.step).starts, before.end)
    return period, totals(period.starts, span.end), earlier[: len(period.starts)]


def _sums(
    question: Question, edges: Sequence[int], columns: list[str], catalogue: Catalogue, now: int
) -> pl.DataFrame:
    """Returns the sums that are asked about by these columns and, if that matters, by `article`.

    The column `step` counts the edges that have passed.
    """
    span = Span(edges[0], edges[-1])
    is_narrowed = bool(question.editions or question.only.keys() & LABELS.keys())
    key = [*columns, "article"] if is_narrowed or not columns else columns
    parts = days.between(edges), visitors.latest(span, now).lazy(), conversions.within(span).lazy()
    rows = pl.concat(parts, how="diagonal")
    for name in question.only.keys() & set(PLACES):
        rows = rows.filter(pl.col(name) == question.only[name])
    step = pl.lit(pl.Series(edges)).search_sorted(pl.col("hour"), "right").cast(pl.Int64) - 1
    sums = rows.with_columns(step=step).group_by(key).agg(pl.sum(*SUMS)).collect()
    if "article" in key:
        sums = sums.with_columns(pl.col("article").replace(catalogue.joined_to))
    if is_narrowed:
        numbers = sums["article"].unique()
        kept = groupings.matching(catalogue, numbers, question.editions, question.only)
        sums = sums.filter(pl.col("article").is_in(kept))
    return sums


def _keyed(sums: pl.DataFrame, question: Question, catalogue: Catalogue) -> pl.DataFrame:
    if question.by in PLACES:
        return sums.with_columns(key=pl.col(question.by).replace("", None))
    if question.by == "article":
        return sums.with_columns(key=pl.col("article").replace(0, None))
    keys = groupings.keys_of(catalogue, sums["article"].unique(), question.by, question.editions)
    return sums.join(keys, "article")
