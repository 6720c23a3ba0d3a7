"""The site as a WSGI application. Each web process imports this once."""

import os
from importlib import import_module

import django
from django.conf import settings

from newsrec.config import config
from newsrec.runtime.site import Site

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
django.setup(set_prefix=False)

from newsrec.live import worker  # noqa: E402 (it imports models, so Django must be set up)

application = Site(config())
# Django would import the views during the first request.
import_module(settings.ROOT_URLCONF)
worker.start()
