"""Serves /metrics in Prometheus's text format."""

from collections.abc import Iterator
from itertools import accumulate

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import HistogramMetricFamily as Histogram
from prometheus_client.registry import Collector
from rest_framework.request import Request

from newsrec.base.tally import BUCKETS, DEGRADED_PAGES, EVENTS, REQUESTS, Counts, tally
from newsrec.pages.site_cache import SiteCache
from newsrec.web.api.base import Route
from newsrec.web.monitoring import gauges
from newsrec.web.state import state_of

_COUNTERS = {
    DEGRADED_PAGES: "Pages served without the reader's state.",
    EVENTS: "New events taken over HTTP.",
}


class MetricsView(Route):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"}
        return HttpResponse(
            generate_latest(_Everything(state_of(request).site_cache)), headers=headers
        )


class _Everything(Collector):
    def __init__(self, site_cache: SiteCache) -> None:
        self._site_cache = site_cache

    def collect(self) -> Iterator[Metric]:
        counts = tally.total()
        yield from _requests(counts)
        for name, meaning in _COUNTERS.items():
            yield Counter(f"newsrec_{name}", meaning, counts[name,][0])
        model = self._site_cache.snapshot.model
        meaning = "The ranker that serves, or 0 for the weighted score."
        yield gauges.gauge("model_version", meaning, model.version if model else 0)
        yield from gauges.of_the_site()


def _requests(counts: Counts) -> Iterator[Metric]:
    names, bounds = ["route", "method", "status"], [*map(str, BUCKETS), "+Inf"]
    answered = Counter("newsrec_http_requests", "Requests answered.", labels=names)
    times = Histogram("newsrec_http_request_duration_seconds", "Time to answer.", labels=names)
    for (name, *labels), (seconds, *buckets) in sorted(counts.items()):
        if name == REQUESTS:
            answered.add_metric(labels, sum(buckets))
            times.add_metric(labels, list(zip(bounds, accumulate(buckets), strict=True)), seconds)
    yield from (answered, times)
