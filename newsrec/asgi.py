"""The site as an ASGI application, which is how `up` serves it."""

import gc
import sys

from django.conf import settings

from newsrec import wsgi
from newsrec.base.config import config
from newsrec.web.server.bodies import BodyLimits
from newsrec.web.server.bridge import Bridge

application = Bridge(
    wsgi.application,
    threads=4,
    limits=BodyLimits(settings.DATA_UPLOAD_MAX_MEMORY_SIZE),
    mount=config().mount,
)
# Otherwise each full collection would walk through every module and article, while pages wait.
gc.collect()
gc.freeze()
gc.set_threshold(20_000)  # more than a batch of events makes, and frees again
# A page lets go of the GIL several times, and each time a busy thread keeps it for this long.
sys.setswitchinterval(0.0005)
