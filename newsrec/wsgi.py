"""The site as a WSGI application. Each web process imports this once."""

import os

import django
from django.conf import settings

from newsrec.base import garbage, memory
from newsrec.base.config import config
from newsrec.base.metrics import metrics
from newsrec.base.timeouts import OF_A_WEB_PROCESS
from newsrec.web.monitoring.requests import instrumented
from newsrec.web.server import tls

garbage.collect_less_often()
memory.share_one_heap()
os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
django.setup(set_prefix=False)
# Readers are waiting for this process. `up` forks it with Django set up, but no store connected.
settings.STORE_TIMEOUTS = OF_A_WEB_PROCESS
settings.LOG_CACHE_MEGABYTES = 2  # it has many connections, and they would fill theirs by degrees

# These import models, so Django must be set up.
from newsrec.pages.web_state import WebState  # noqa: E402
from newsrec.storage.activity import activity  # noqa: E402
from newsrec.web.server.site import SiteApplication  # noqa: E402

_state = WebState()
_site = SiteApplication(config(), _state)
application = instrumented(tls.behind_tls(_site) if tls.has_tls(config()) else _site, config())
_state.start()
activity.listen()
metrics.start(config().home / "run" / "metrics")
