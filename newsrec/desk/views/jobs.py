"""Jobs and their schedules, and the models that one of them trains."""

from heapq import nlargest
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec import clock
from newsrec.actions import jobs
from newsrec.desk.gate import page, show
from newsrec.desk.job_status import job_statuses
from newsrec.desk.rights import Right, actor_of
from newsrec.jobs.roster import ROSTER, Duty
from newsrec.moments import as_moment
from newsrec.storage import rankers
from newsrec.storage.mongo import Document

MODELS_SHOWN = 30
FEATURES_SHOWN = 10


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    return show(request, "jobs", "Jobs", statuses=job_statuses(as_moment(clock.now())))


@page(post=Right.EDIT)
def run(request: HttpRequest, name: str) -> HttpResponse:
    jobs.run_now(actor_of(request), _duty(name).job)
    messages.success(request, f"The job {name} is on its way. Reload to see how it went.")
    return redirect("admin:jobs")


@page(post=Right.ADMINISTER)
def pause(request: HttpRequest, name: str) -> HttpResponse:
    paused = "resume" not in request.POST
    jobs.set_paused(actor_of(request), _duty(name), paused)
    messages.success(request, "Paused." if paused else "Resumed.")
    return redirect("admin:jobs")


@page(get=Right.LOOK)
def models(request: HttpRequest) -> HttpResponse:
    serving = rankers.serving_version()
    records = rankers.records()
    shown = [r for place, r in enumerate(records) if place < MODELS_SHOWN or r["_id"] == serving]
    reports = [_report(record, serving) for record in shown]
    return show(request, "models", "Models", reports=reports, serving=serving)


@page(post=Right.ADMINISTER)
def roll_back(request: HttpRequest, number: int) -> HttpResponse:
    serving = jobs.roll_back(actor_of(request), number)
    now = f"Model {serving}" if serving else "The weighted score"
    messages.success(request, f"Model {number} was rolled back. {now} serves.")
    return redirect("admin:models")


def _duty(name: str) -> Duty:
    if name not in ROSTER:
        raise Http404
    return ROSTER[name]


def _report(record: Document, serving: int | None) -> dict[str, Any]:
    status = "replaced" if record["status"] == rankers.LIVE else record["status"]
    reliance = record["reliance"]
    return record | {
        "version": record["_id"],
        "status": "serving" if record["_id"] == serving else status,
        "leans_on": [
            (name, reliance[name]) for name in nlargest(FEATURES_SHOWN, reliance, reliance.get)
        ],
    }
