"""The figures that a report gives for each of its rows."""

from typing import NamedTuple

import polars as pl

from newsrec.reports import conversions, days

SUMS = (*days.SUMS, *conversions.SUMS)
RATIOS = {
    "click_rate": ("clicks", "served"),
    "seconds_per_read": ("reading_seconds", "timed_reads"),
}


class Figures(NamedTuple):
    """What docs/reports.md defines. A ratio is None where there was nothing to divide by."""

    served: int
    seen: int
    clicks: int
    click_rate: float | None
    reads: int
    visitor_reads: int
    reading_seconds: int
    seconds_per_read: float | None
    paywalls: int
    registrations: int
    subscriptions: int


def from_sums(prefix: str = "") -> list[pl.Expr]:
    """Returns an expression for each figure, where it and the sums have this before their names."""

    def figure(name: str) -> pl.Expr:
        if name not in RATIOS:
            return pl.col(prefix + name).round().cast(pl.Int64)
        part, whole = (pl.col(prefix + each) for each in RATIOS[name])
        return pl.when(whole > 0).then(part / whole)

    return [figure(name).alias(prefix + name) for name in Figures._fields]
