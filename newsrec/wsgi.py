"""The site as a WSGI application. Each web process imports this once."""

import os

import django

from newsrec.base import garbage
from newsrec.base.config import config
from newsrec.base.metrics import metrics
from newsrec.web.monitoring.requests import instrumented
from newsrec.web.server import tls

garbage.collect_less_often()
os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.web_settings"
django.setup(set_prefix=False)

# These import models, so Django must be set up.
from newsrec.pages.web_state import WebState  # noqa: E402
from newsrec.web.server.site import SiteApplication  # noqa: E402

_state = WebState()
_site = SiteApplication(config(), _state)
application = instrumented(tls.behind_tls(_site) if tls.has_tls(config()) else _site, config())
_state.start()
metrics.start(config().home / "run" / "metrics")
