"""The view that previews breaking news, and sends it to every reader."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.base import clock
from newsrec.models import Cause, Trigger
from newsrec.notifications.push import notifications
from newsrec.storage import articles
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import is_own, visible, within
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.state import site_cache_of

LISTED = 20
LOOKED_AT = 200  # of those that were sent, since some may be other editions'


@page(get=Right.LOOK, post=Right.EDIT, by_edition=True)
def breaking(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if notifications.send_breaking(actor_of(request), _given(request.POST.get("article", ""))):
            messages.success(request, "It is on its way.")
        else:
            messages.info(request, "That has been sent before, and doesn’t go twice.")
        return redirect("admin:breaking")
    site_cache, now = site_cache_of(request), clock.now()
    asked = _given(request.GET.get("article", ""))
    triggers = Trigger.objects.filter(kind=Cause.BREAKING).order_by("-time")
    catalogue, sent = site_cache.snapshot.catalogue, triggers.values_list("article", "time")
    times = dict(sent[:LOOKED_AT])
    newest = within(bound_to(request), catalogue.everything.as_of(now), catalogue)[:LISTED].tolist()
    found = visible(request, articles.by_number([*newest, *filter(None, times)]))
    documents = {each["number"]: each for each in found}
    offered = [articles.get(asked)] if asked else [documents.get(number) for number in newest]
    return show(
        request,
        "breaking",
        "Breaking news",
        asked=asked,
        policy=site_cache.policy,
        offered=[
            (each["_id"], each)
            for each in offered
            if each and is_own(request, each) and each.get("kind") != "sponsored"
            if articles.facts(each).stands_at(now) and each["number"] not in times
        ],
        sent=[(documents[number], time) for number, time in times.items() if number in documents][
            :LISTED
        ],
    )


def _given(text: str) -> str:
    return text.replace("\0", "").strip()
