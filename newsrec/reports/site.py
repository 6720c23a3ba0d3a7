"""The whole site's figures over a period."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Sum

from newsrec.models.rollups import SiteHour, SourceHour
from newsrec.reports import distinct
from newsrec.reports.periods import Period
from newsrec_core.catalogue import Catalogue


class SiteFigures(NamedTuple):
    """The site's totals and ratios. A ratio is None where there was nothing to divide by."""

    readers: int
    pages: int
    reads: int
    click_rate: float | None  # clicks over articles served
    dwell: float | None  # the mean, in seconds
    coverage: float | None  # the articles that were served, over those that could have been


class SourceFigures(NamedTuple):
    source: str
    served: int
    clicks: int
    click_rate: float | None
    share_of_clicks: float | None


def figures(
    period: Period, catalogue: Catalogue, now: int
) -> tuple[SiteFigures, list[SiteFigures]]:
    """Returns the figures for the whole period, and for each of its steps."""
    hours = list(SiteHour.objects.filter(hour__gte=period.start))
    ends = [*period.starts[1:], now]
    steps = zip(period.by_step(hours), period.starts, ends, strict=True)
    return _summed(hours, _standing(catalogue, period.start, now)), [
        _summed(rows, _standing(catalogue, start, end)) for rows, start, end in steps
    ]


def by_source(period: Period) -> list[SourceFigures]:
    """Returns each recall source's servings and clicks, the most clicks first."""
    sources = SourceHour.objects.filter(hour__gte=period.start).values_list("source")
    rows = list(sources.annotate(Sum("served"), Sum("clicks")))
    all_clicks = sum(clicks for _, _, clicks in rows)
    found = [
        SourceFigures(source, served, clicks, ratio(clicks, served), ratio(clicks, all_clicks))
        for source, served, clicks in rows
    ]
    return sorted(found, key=lambda each: (-each.clicks, -each.served, each.source))


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _summed(hours: Sequence[SiteHour], standing: int) -> SiteFigures:
    served = distinct.count(bytes(hour.articles) for hour in hours)
    return SiteFigures(
        readers=distinct.count(bytes(hour.readers) for hour in hours),
        pages=sum(hour.pages for hour in hours),
        reads=sum(hour.reads for hour in hours),
        click_rate=ratio(sum(hour.clicks for hour in hours), sum(hour.served for hour in hours)),
        dwell=ratio(sum(hour.dwell_seconds for hour in hours), sum(hour.dwells for hour in hours)),
        coverage=ratio(served, max(served, standing)) if served else None,
    )


def _standing(catalogue: Catalogue, start: int, end: int) -> int:
    stood = (catalogue.published <= end) & (catalogue.expires > start) & ~catalogue.withdrawn
    return int(np.count_nonzero(stood))
