"""Every route of the site."""

from django.urls import include, path

from newsrec.api import probes
from newsrec.monitoring.metrics import Metrics

urlpatterns = [
    path("api/v1/", include("newsrec.api.urls")),
    path("healthz", probes.alive),
    path("readyz", probes.ready),
    path("metrics", Metrics.as_view()),
    path("desk/", include("newsrec.desk.urls")),
    path("highlights/", include("newsrec.highlights.links")),
    path("", include("newsrec.web.urls")),
]

handler404 = "newsrec.web.gate.not_found"
handler500 = "newsrec.web.gate.server_error"
