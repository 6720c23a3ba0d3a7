"""The views that list, start and pause jobs."""

from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from redis import RedisError

from newsrec.base import clock
from newsrec.base.time import as_datetime
from newsrec.scheduling import controls, night
from newsrec.scheduling.job import Job
from newsrec.scheduling.registry import all_jobs, nightly_jobs
from newsrec.scheduling.status import job_statuses
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    state = None
    with suppress(RedisError):  # which the page's alarms tell of
        state = night.state()
    # After the state, so that a page which finds the night over has its last job's outcome.
    statuses = {each.job.name: each for each in job_statuses(as_datetime(clock.now()))}
    nightly = [statuses[job.name] for job in nightly_jobs()]
    return show(request, "jobs", "Jobs", statuses=statuses.values(), nightly=nightly, night=state)


@page(post=Right.EDIT)
def run_night(request: HttpRequest) -> HttpResponse:
    if not controls.run_night(actor_of(request)):
        messages.info(request, "A night is under way already, so no other was started.")
    return redirect("admin:jobs")


@page(post=Right.EDIT)
def run(request: HttpRequest, name: str) -> HttpResponse:
    queued = controls.run_now(actor_of(request), _job(name))
    said = f"The job {name} is queued, behind any that is running. Reload to see how it went."
    tell(request, queued, said, f"The job {name} is running already, so it wasn’t started again.")
    return redirect("admin:jobs")


@page(post=Right.ADMINISTER)
def pause(request: HttpRequest, name: str) -> HttpResponse:
    paused = "resume" not in request.POST
    changed = controls.set_paused(actor_of(request), job := _job(name), paused)
    names = ", ".join(each.name for each in all_jobs().values() if each.task_name == job.task_name)
    said = f"Paused: {names}. A run that has begun goes on." if paused else f"Resumed: {names}."
    tell(request, changed, said, f"It was {'paused already' if paused else 'not paused'}.")
    return redirect("admin:jobs")


def _job(name: str) -> Job:
    if name not in all_jobs():
        raise Http404
    return all_jobs()[name]
