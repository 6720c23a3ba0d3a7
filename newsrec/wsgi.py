"""The site as a WSGI application. Each web process imports this once."""

import os

import django

from newsrec.config import config
from newsrec.runtime.site import Site

os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
django.setup(set_prefix=False)

application = Site(config())
