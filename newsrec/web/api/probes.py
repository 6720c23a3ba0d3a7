"""The liveness and readiness probes, for a load balancer."""

from django.http import HttpRequest, HttpResponse

from newsrec.pages import worker
from newsrec.web.api.base import json
from newsrec.web.api.problems import NotReady, problem_for


def alive(request: HttpRequest) -> HttpResponse:
    return json({"status": "alive"})


def ready(request: HttpRequest) -> HttpResponse:
    """Says whether this process can serve. Readers needn't be loaded: the log restores them."""
    return json({"status": "ready"}) if worker.ready.is_set() else problem_for(NotReady())
