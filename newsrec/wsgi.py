"""The site as a WSGI application. Each web process imports this once."""

import os

import django

from newsrec.base.config import config
from newsrec.base.tally import tally
from newsrec.web.monitoring.requests import instrumented
from newsrec.web.server import tls
from newsrec.web.server.site import SiteApplication

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
django.setup(set_prefix=False)

from newsrec.pages import worker  # noqa: E402 (it imports models, so Django must be set up)

_site = SiteApplication(config())
application = instrumented(tls.behind_tls(_site) if tls.has_tls(config()) else _site, config())
worker.start()
tally.share(config().home / "run" / "metrics")
