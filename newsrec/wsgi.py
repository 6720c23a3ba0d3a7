"""The site as a WSGI application. Each web process imports this once."""

import os

import django

from newsrec.config import config
from newsrec.runtime.site import Site

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
django.setup(set_prefix=False)

from newsrec.live import worker  # noqa: E402 (it imports models, so Django must be set up)

worker.start()
application = Site(config())
