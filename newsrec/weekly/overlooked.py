"""Finds the good pieces that were shown too little in a week.

One was shown too little if it got at most a quarter of the showings that the most shown got. It is
good if it brought subscriptions, was clicked on clearly more than others, or was read far longer.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
import polars as pl

from newsrec.base.plurals import counted
from newsrec.reports.figures import Figures
from newsrec.reports.report import Report
from newsrec.weekly.reading import duration, timed_reads
from newsrec.weekly.section import Entry, Section
from newsrec_core.catalogue import Catalogue

HEADING = "Good pieces that were shown too little"
LISTED = 3
MOST_SHOWN, SHARE = 10, 1 / 4
FEWEST_SUBSCRIPTIONS, FEWEST_CLICKS, FEWEST_TIMED = 2, 5, 20
CLEARLY = 1.5  # times the site's click rate, or its reading time
BY_CHANCE = 0.05  # that any piece at all is listed for a click rate that was luck


def section(report: Report, mailed: Sequence[Report], catalogue: Catalogue, now: int) -> Section:
    """Returns the section, from a report by article. Showings in `mailed` reports don't count."""
    table = _on_site(report, mailed)
    served, clicks = table.select("served", "clicks").sum().row(0)
    if not served:
        return Section(HEADING, ["Nothing was recommended on the site, so there is no telling."])
    usual = table.filter(pl.col("served") > 0).top_k(MOST_SHOWN, by="served")["served"]
    most = round(fmean(usual))
    little = table.filter(pl.col("served") <= most * SHARE, pl.col("reads") > 0)
    selling = _selling_rates(table, catalogue)
    entries: list[Entry] = []
    for place, figures in _best_first(little):
        merit = _sales(figures, selling[place])
        if not (merit := merit or _merit(figures, report.total, clicks / served, len(little))):
            continue
        [row] = report.rows(place, 1)
        article = catalogue.articles.get(row.number or 0)
        if row.title and article and article.stands_at(now) and not article.is_sponsored:
            shown = f"Shown {counted(figures.served, 'time')}" if figures.served else "Never shown"
            entries.append(Entry.of(row.title, row.url, f"{shown}. {merit}"))
            if len(entries) == LISTED:
                break
    if not entries:
        return Section(HEADING, ["None stood out by enough to be sure of."])
    return Section(HEADING, [f"The most shown pieces were shown about {most:,} times."], entries)


def _on_site(report: Report, mailed: Sequence[Report]) -> pl.DataFrame:
    """Returns the report's table, with each row's `place` in it, less what was served by mail."""
    table = report.table.with_row_index("place")
    for each in mailed:
        mail = table.select("key").join(each.table, "key", "left", maintain_order="left")
        table = table.with_columns(table[n] - mail[n].fill_null(0) for n in ("served", "clicks"))
    return table


def _best_first(table: pl.DataFrame) -> Iterator[tuple[int, Figures]]:
    ordered = table.sort("subscriptions", "reading_seconds", "clicks", descending=True)
    for place, *figures in ordered.select("place", *Figures._fields).iter_rows():
        yield place, Figures(*figures)


def _selling_rates(table: pl.DataFrame, catalogue: Catalogue) -> pl.Series:
    """Returns, for each row, the subscriptions for each read of all pieces with its access.

    Against the whole site's rate, any paid piece would seem to sell well.
    """
    is_paid = pl.col("key").is_in(np.flatnonzero(catalogue.paywalled).tolist())
    return table.select((pl.sum("subscriptions") / pl.sum("reads")).over(is_paid)).to_series()


def _sales(figures: Figures, usual: float) -> str | None:
    """Returns the evidence that a piece sells subscriptions, if there is any."""
    if figures.subscriptions < max(FEWEST_SUBSCRIPTIONS, CLEARLY * usual * figures.reads):
        return None
    brought = counted(figures.subscriptions, "subscription")
    return f"It led to {brought} from {counted(figures.reads, 'read')}."


def _merit(figures: Figures, total: Figures, rate: float, rivals: int) -> str | None:
    """Returns the best evidence that readers like a piece, if there is any."""
    from scipy.special import bdtrc  # here, since a web process would load it in vain

    clicks, served = figures.clicks, figures.served
    if (
        served >= clicks >= max(FEWEST_CLICKS, CLEARLY * rate * served)
        and bdtrc(clicks - 1, served, rate) < BY_CHANCE / rivals
    ):
        return f"{clicks / served:.0%} of those led to a read, against {rate:.1%} for all pieces."
    seconds, usual = figures.seconds_per_read or 0, total.seconds_per_read or 0
    if timed_reads(figures) >= FEWEST_TIMED and seconds >= CLEARLY * usual:
        return f"Its readers stayed for {duration(seconds)}, against {duration(usual)} in general."
    return None
