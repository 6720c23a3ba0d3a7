"""Serves /metrics in Prometheus's text format."""

from collections.abc import Iterator

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.registry import Collector
from rest_framework.request import Request

from newsrec.base.metrics import DEGRADED_PAGES, DURATIONS, EVENTS, metrics
from newsrec.pages.site_cache import SiteCache
from newsrec.web.api.access import IsServer, IsUnbound
from newsrec.web.api.base import Route
from newsrec.web.monitoring import gauges
from newsrec.web.state import site_cache_of

_COUNTED = (
    (DURATIONS, "Time to answer.", "histogram"),
    (DEGRADED_PAGES, "Pages served without the reader's state.", "counter"),
    (EVENTS, "New events taken over HTTP.", "counter"),
)


class MetricsView(Route):
    permission_classes = (IsServer, IsUnbound)

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"}
        return HttpResponse(generate_latest(_Everything(site_cache_of(request))), headers=headers)


class _Everything(Collector):
    def __init__(self, site_cache: SiteCache) -> None:
        self._site_cache = site_cache

    def collect(self) -> Iterator[Metric]:
        samples = {total.name: total.samples for total in metrics.totals()}
        # These are the histogram's own counts, which spares each request a second metric.
        answered = Metric("newsrec_http_requests", "Requests answered.", "counter")
        for sample in samples.get(DURATIONS, ()):
            if sample.name.endswith("_count"):
                answered.add_sample(f"{answered.name}_total", sample.labels, sample.value)
        yield answered
        for name, meaning, kind in _COUNTED:
            family = Metric(name, meaning, kind)
            family.samples = samples.get(name, [])
            yield family
        model = self._site_cache.snapshot.model
        meaning = "The ranker that serves, or 0 for the weighted score."
        yield gauges.gauge("model_version", meaning, model.version if model else 0)
        yield from gauges.of_the_site()
