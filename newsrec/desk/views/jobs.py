"""The views that list, start and pause jobs."""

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


def _duty(name: str) -> Duty:
    if name not in ROSTER:
        raise Http404
    return ROSTER[name]
