"""The overview, and the lists that everyone shares."""

import math
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from itertools import islice
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse

from newsrec.base import clock
from newsrec.pages.site_cache import SiteCache
from newsrec.reports import coverage_store, site, tail
from newsrec.reports.periods import Period
from newsrec.web.desk.charts import SvgChart, chart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.rights import Right
from newsrec.web.desk.rows import Row, rows_for
from newsrec.web.desk.templatetags.desk import duration, number, percent
from newsrec.web.desk.wording import source_name
from newsrec.web.state import site_cache_of
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.article_counters import HALF_LIVES
from newsrec_core.recent_reads import Crowd
from newsrec_core.time import HOUR

SHOWN = 6
LONG_LIST = 30
NIGHTS = 7
PERIODS = {
    "day": ("24 hours", partial(Period.hours, 24)),
    "week": ("7 days", partial(Period.days, 7)),
    "month": ("30 days", partial(Period.days, 30)),
}
_MEASURES: dict[str, tuple[str, str, Callable[[float | None], str]]] = {
    "readers": ("Readers", "who got a page or did anything", number),
    "pages": ("Pages", "served to readers", number),
    "reads": ("Reads", "each reader counted once an article", number),
    "click_rate": ("Click rate", "of the articles served", percent),
    "dwell": ("Dwell", "on a read, on average", duration),
    "coverage": ("Coverage", "of live articles were served", percent),
}


class Measure(NamedTuple):
    name: str
    meaning: str
    total: str
    chart: SvgChart


@page(get=Right.LOOK)
def overview(request: HttpRequest) -> HttpResponse:
    site_cache, now = site_cache_of(request), clock.now()
    chosen = name if (name := request.GET.get("period")) in PERIODS else "day"
    period = PERIODS[chosen][1](now)
    nights = reversed(coverage_store.latest(NIGHTS))
    return show(
        request,
        "overview",
        "Overview",
        periods={name: words for name, (words, _) in PERIODS.items()},
        chosen=chosen,
        measures=_measures(period, site_cache, now),
        sources=[(source_name(each.source), each) for each in site.by_source(period)],
        nights=[(date(1970, 1, 1) + timedelta(day["_id"]), day) for day in nights],
        trending=_trending(site_cache, now),
        hot=_standing(site_cache.snapshot.hot.articles, SHOWN, site_cache, now),
        behind=tail.is_behind(now),
    )


@page(get=Right.LOOK)
def lists(request: HttpRequest) -> HttpResponse:
    site_cache, now = site_cache_of(request), clock.now()
    groups = site_cache.snapshot.groups
    group = name if (name := request.GET.get("group", "")) in groups else ""
    articles = groups[group] if group else site_cache.snapshot.hot.articles
    rows = _standing(articles, LONG_LIST, site_cache, now)
    return show(
        request, "lists", "Hot list and groups", groups=sorted(groups), group=group, rows=rows
    )


def _measures(period: Period, site_cache: SiteCache, now: int) -> list[Measure]:
    total, steps = site.figures(period, site_cache.snapshot.catalogue, now)
    return [
        Measure(
            name,
            meaning,
            spell(getattr(total, field)),
            chart(period, {name: [getattr(step, field) for step in steps]}, spell),
        )
        for field, (name, meaning, spell) in _MEASURES.items()
    ]


def _trending(site_cache: SiteCache, now: int) -> list[tuple[Row, float]]:
    """Returns the trending articles, each with its current reads an hour, roughly."""
    counters = site_cache.snapshot.counters
    rows = _standing(
        counters.recent_reads.read_counts(Crowd.SITE, 0, now).leaders, SHOWN, site_cache, now
    )
    recent = counters.by_article.reads(numbers(row.article.number for row in rows), now)
    # A steady flow of reads piles up to its rate times the half-life, over ln 2.
    hourly = recent[list(HALF_LIVES).index("20m")] * math.log(2) * HOUR / HALF_LIVES["20m"]
    return sorted(zip(rows, hourly.tolist(), strict=True), key=lambda pair: -pair[1])


def _standing(articles: Numbers, most: int, site_cache: SiteCache, now: int) -> list[Row]:
    known = site_cache.snapshot.catalogue.articles
    standing = (n for n in articles.tolist() if n in known and known[n].stands_at(now))
    return rows_for(islice(standing, most), site_cache, now)
