"""The liveness and readiness probes, for a load balancer."""

from django.http import HttpRequest, HttpResponse

from newsrec.web.api.base import json
from newsrec.web.api.problems import NotReady, problem_for
from newsrec.web.state import state_of


def alive(request: HttpRequest) -> HttpResponse:
    return json({"status": "alive"})


def ready(request: HttpRequest) -> HttpResponse:
    """Says whether this process can serve. Readers needn't be loaded: the log restores them."""
    is_ready = state_of(request).ready.is_set()
    return json({"status": "ready"}) if is_ready else problem_for(NotReady())
