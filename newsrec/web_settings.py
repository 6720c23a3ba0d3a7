"""Django's settings for a web process, which has readers waiting."""

from newsrec.base.timeouts import OF_A_WEB_PROCESS
from newsrec.settings import *  # noqa: F403

STORE_TIMEOUTS = OF_A_WEB_PROCESS
LOG_CACHE_MEGABYTES = 2  # it has many connections, and they would fill theirs by degrees
