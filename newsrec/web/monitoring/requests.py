"""Gives each request an id, and counts it by route and status."""

import logging
import re
from collections.abc import Callable, Iterable
from random import getrandbits
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from newsrec.base.config import Config
from newsrec.base.logs import log_context
from newsrec.base.metrics import metrics
from newsrec.storage.activity import activity
from newsrec.web.server.routes import PROBES, Routes

_is_well_formed = re.compile(r"[\w.:=+/-]{1,128}", re.ASCII).fullmatch
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

access_log = logging.getLogger("newsrec.access")


def instrumented(application: WSGIApplication, config: Config) -> WSGIApplication:
    """Wraps the application to time and count each request, up to the start of its answer."""
    route_of, logs_access = Routes(config.mount).name_of, config.access_log

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not request_id or not _is_well_formed(request_id):
            request_id = f"{getrandbits(128):032x}"
        # It stays set, since an answer that streams may still log after this returns.
        log_context.set({"request_id": request_id})

        def start(
            status: str, headers: list[tuple[str, str]], *error: Any
        ) -> Callable[[bytes], object]:
            seconds = perf_counter() - started
            # By now PATH_INFO has been rewritten to the path that the routes see.
            route, method = route_of(environ["PATH_INFO"]), environ["REQUEST_METHOD"]
            if method not in _METHODS:
                method = "other"
            metrics.time_request(route, method, status[:3], seconds)
            if route not in PROBES:
                activity.note()
            if logs_access:
                _log(method, route, int(status[:3]), seconds)
            # A cache would show one visitor's id to all the others.
            if not any(name == "Cache-Control" and "public" in value for name, value in headers):
                headers = [*headers, ("X-Request-ID", request_id)]
            return start_response(status, headers, *error)

        return application(environ, start)

    return serve


def _log(method: str, route: str, status: int, seconds: float) -> None:
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 2)}
    access_log.info("Answered", extra={"fields": fields})
