"""The views that list, start and pause jobs."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.base import clock
from newsrec.base.time import as_datetime
from newsrec.scheduling import controls
from newsrec.scheduling.job import Job
from newsrec.scheduling.registry import all_jobs
from newsrec.scheduling.status import job_statuses
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.rights import Right, actor_of


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    return show(request, "jobs", "Jobs", statuses=job_statuses(as_datetime(clock.now())))


@page(post=Right.EDIT)
def run(request: HttpRequest, name: str) -> HttpResponse:
    controls.run_now(actor_of(request), _job(name))
    messages.success(request, f"The job {name} is on its way. Reload to see how it went.")
    return redirect("admin:jobs")


@page(post=Right.ADMINISTER)
def pause(request: HttpRequest, name: str) -> HttpResponse:
    paused = "resume" not in request.POST
    controls.set_paused(actor_of(request), _job(name), paused)
    messages.success(request, "Paused." if paused else "Resumed.")
    return redirect("admin:jobs")


def _job(name: str) -> Job:
    if name not in all_jobs():
        raise Http404
    return all_jobs()[name]
