"""The overview, and the lists that everyone shares."""

import math
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse
from redis import RedisError

from newsrec import engine
from newsrec.base import clock
from newsrec.pages.site_cache import SiteCache
from newsrec.reports import coverage_store, site, tail
from newsrec.reports.periods import Period
from newsrec.trends import current_trends
from newsrec.web.desk.charts import SvgChart, chart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import as_filter, editions_shown, known_editions, within
from newsrec.web.desk.rights import Right, bound_to
from newsrec.web.desk.rows import Row, rows_for
from newsrec.web.desk.templatetags.desk import duration, number, percent
from newsrec.web.desk.wording import source_name
from newsrec.web.state import site_cache_of
from newsrec_core.arrays import Floats, Numbers, numbers
from newsrec_core.article_counters import HALF_LIVES
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.recent_reads import Crowd
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR

SHOWN = 6
LONG_LIST = 30
NIGHTS = 7
FEWEST_AN_HOUR = 0.01  # reads, which one read has faded to after a few hours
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


@page(get=Right.LOOK, by_edition=True)
def overview(request: HttpRequest) -> HttpResponse:
    edition, tabs = _editions(request)
    return show(
        request,
        "overview",
        "Overview",
        editions=tabs,
        trending=_trending(request, edition),
        topics=_topics(request, edition),
        hot=_standing(request, site_cache_of(request).snapshot.hot.articles, edition, SHOWN),
        **({} if edition else _site_figures(request)),
    )


@page(get=Right.LOOK, by_edition=True)
def lists(request: HttpRequest) -> HttpResponse:
    snapshot, (edition, tabs) = site_cache_of(request).snapshot, _editions(request)
    group = name if (name := request.GET.get("group", "")) in snapshot.groups else ""
    articles = snapshot.groups[group] if group else snapshot.hot.articles
    return show(
        request,
        "lists",
        "Hot list and groups",
        editions=tabs,
        groups=sorted(snapshot.groups),
        group=group,
        rows=_standing(request, articles, edition, LONG_LIST),
    )


def _editions(request: HttpRequest) -> tuple[frozenset[str], list[tuple[str | None, bool]]]:
    """Returns the editions to show, and the tabs that choose them, each with whether it is open."""
    known, asked = known_editions(request), request.GET.get("edition", "").casefold()
    chosen = next((name for name in known if name.casefold() == asked), None)
    if len(bound_to(request)) == 1:
        return bound_to(request), [(known[0], True)]  # which tells them whose lists these are
    tabs = [(name, name == chosen) for name in (None, *known)] if known else []
    return editions_shown(request, chosen or ""), tabs


def _site_figures(request: HttpRequest) -> dict[str, Any]:
    """Returns the figures that are summed for the whole installation, and for no one edition."""
    site_cache, now = site_cache_of(request), clock.now()
    chosen = name if (name := request.GET.get("period")) in PERIODS else "day"
    period = PERIODS[chosen][1](now)
    nights = reversed(coverage_store.latest(NIGHTS))
    return {
        "periods": {name: words for name, (words, _) in PERIODS.items()},
        "chosen": chosen,
        "measures": _measures(period, site_cache, now),
        "sources": [(source_name(each.source), each) for each in site.by_source(period)],
        "nights": [(coverage_store.FIRST_DAY + timedelta(day["_id"]), day) for day in nights],
        "behind": tail.is_behind(now),
    }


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


def _trending(request: HttpRequest, editions: frozenset[str]) -> list[tuple[Row, float]]:
    """Returns the trending articles, each with its current reads an hour, roughly."""
    snapshot, now = site_cache_of(request).snapshot, clock.now()
    if editions:  # a small one may have no article among the site's leaders
        leaders = within(editions, snapshot.catalogue.everything.as_of(now), snapshot.catalogue)
        rates = _hourly_reads(leaders, snapshot, now)
        leaders = leaders[np.argsort(-rates)[: np.count_nonzero(rates >= FEWEST_AN_HOUR)]]
    else:
        leaders = snapshot.counters.recent_reads.read_counts(Crowd.SITE, 0, now).leaders
    rows = _standing(request, leaders, editions, SHOWN)
    hourly = _hourly_reads(numbers(row.article.number for row in rows), snapshot, now)
    return sorted(zip(rows, hourly.tolist(), strict=True), key=lambda pair: -pair[1])


def _topics(request: HttpRequest, editions: frozenset[str]) -> list[str]:
    """Returns the topics that are trending. The rest of the overview works without Redis."""
    site_cache, query = (
        site_cache_of(request),
        Query(Reader(""), clock.now(), labels=as_filter(editions)),
    )
    try:
        _, trends = current_trends.for_reader(
            engine.context_for(query, site_cache.snapshot, site_cache.policy)
        )
    except RedisError:
        return []
    return [trend.name for trend in trends if trend.name][:SHOWN]


def _hourly_reads(articles: Numbers, snapshot: Snapshot, now: int) -> Floats:
    recent = snapshot.counters.by_article.reads(articles, now)
    # A steady flow of reads piles up to its rate times the half-life, over ln 2.
    return np.asarray(
        recent[list(HALF_LIVES).index("20m")] * math.log(2) * HOUR / HALF_LIVES["20m"]
    )


def _standing(
    request: HttpRequest, articles: Numbers, editions: frozenset[str], most: int
) -> list[Row]:
    catalogue, now = site_cache_of(request).snapshot.catalogue, clock.now()
    known, theirs = catalogue.articles, within(editions, articles, catalogue).tolist()
    return rows_for(
        request, islice((n for n in theirs if n in known and known[n].stands_at(now)), most)
    )
