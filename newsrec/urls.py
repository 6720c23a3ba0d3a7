"""Every route of the site."""

from django.urls import include, path

from newsrec.web import pictures
from newsrec.web.api import probes
from newsrec.web.favicon import favicon
from newsrec.web.monitoring.metrics import MetricsView
from newsrec.web.widget import script

urlpatterns = [
    path("api/v1/widget.js", script.script),
    path("api/v1/pictures/<slug:name>.jpg", pictures.picture),
    path("api/v1/widget/", include("newsrec.web.widget.urls")),
    path("api/v1/", include("newsrec.web.api.urls")),
    path("favicon.ico", favicon),
    path("healthz", probes.alive),
    path("readyz", probes.ready),
    path("metrics", MetricsView.as_view()),
    path("desk/", include("newsrec.web.desk.urls")),
    path("highlights/", include("newsrec.web.app.mail_links")),
    path("", include("newsrec.web.app.urls")),
]

handler404 = "newsrec.web.app.decorators.not_found"
handler500 = "newsrec.web.app.decorators.server_error"
