"""The time that is measured, and the time before it."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from newsrec.base.config import config
from newsrec.base.time import as_datetime
from newsrec.experiments.metrics import COLUMNS, EARLIER
from newsrec.models import Experiment
from newsrec_core.time import DAY, NEVER

LOOK_BACK = 14 * DAY


class Window(NamedTuple):
    started: int  # when anyone was first treated
    since: int  # when this count began
    until: int = NEVER

    @classmethod
    def of(cls, experiment: Experiment) -> "Window":
        return cls(experiment.started_at, experiment.since, experiment.ended_at or NEVER)

    @property
    def earliest(self) -> int:
        return self.started - LOOK_BACK

    def day_of(self, time: int) -> int:
        """Returns a time's day in the count, from 0, in the site's time zone."""
        return (as_datetime(time).date() - as_datetime(self.since).date()).days

    def day(self, time: str) -> pl.Expr:
        local = pl.col(time).cast(pl.Datetime("ms", "UTC")).dt.convert_time_zone(config().time_zone)
        return (local.dt.date() - as_datetime(self.since).date()).dt.total_days()


def as_rows(units: pl.DataFrame, parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Joins the parts to the units by `id`. What none of them has is 0."""
    for part in parts:
        units = units.join(part, "id", "left")
    units = units.with_columns(one=1)
    values = (pl.col(name) if name in units else pl.lit(0).alias(name) for name in COLUMNS)
    rows = units.select("id", *(each.fill_null(0).cast(pl.Float64).round() for each in values))
    return rows.with_columns(pl.col(name).clip(0, cap) for name, cap in EARLIER.items())
