"""The views by which a browser reports that an article was seen, dwelt on, liked or followed."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec.articles import story_follows
from newsrec.web.app import reports
from newsrec.web.app.back import redirect_back
from newsrec.web.app.decorators import page
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import AppVisit
from newsrec.web.forms.resubmissions import idempotent
from newsrec_core.event import EventType

SEEN_AT_ONCE = 100
_EVENTS = ("like", "collect", "share", "dislike")
_UNDOES = {"unlike": EventType.LIKE, "uncollect": EventType.COLLECT, "undislike": EventType.DISLIKE}
_ENDS = {"like": "undislike", "dislike": "unlike"}  # since a reader can't mean both


@page("GET")
def cookie_check(visit: AppVisit) -> HttpResponse:
    """Serves the picture on a first page, which brings a new cookie back without a script.

    It has no content, since `page` records the first request before any view runs.
    """
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@idempotent
@page("POST")
def seen(visit: AppVisit) -> HttpResponse:
    reader_id, given = visit.profiled_id(), visit.request.POST.getlist("ticket")
    if len(given) > SEEN_AT_ONCE:
        raise Refusal(HTTPStatus.BAD_REQUEST)
    reports.seen(visit, [Ticket.required(text, reader_id) for text in given])
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@idempotent
@page("POST")
def dwell(visit: AppVisit) -> HttpResponse:
    ticket, seconds = _ticket(visit), visit.request.POST.get("seconds", "")
    if not (seconds.isdecimal() and len(seconds) < 9):
        raise Refusal(HTTPStatus.BAD_REQUEST)
    reports.dwelt(visit, ticket, int(seconds))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@idempotent
@page("POST")
def react(visit: AppVisit) -> HttpResponse:
    kind = visit.request.POST.get("do", "")
    if kind in (*_UNDOES, "unfollow"):
        visit = visit.for_removal()
    ticket = _ticket(visit)
    if kind in _UNDOES:
        if visit.visitor.profiling or _would_undo(visit, kind, ticket):
            reports.record(visit, [ticket], kind)
    elif kind in _EVENTS:
        if kind in _ENDS and _would_undo(visit, _ENDS[kind], ticket):
            reports.record(visit, [ticket], _ENDS[kind])
        reports.record(visit, [ticket], kind)
    elif kind in ("follow", "unfollow"):
        _set_following(visit, ticket.article, kind == "follow")
    else:
        raise Refusal(HTTPStatus.BAD_REQUEST)
    if "quietly" in visit.request.POST:  # the script changes the page itself
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if "back" in visit.request.POST:
        return redirect_back(visit.request.POST, "saved")
    address = reverse("article", args=[ticket.article])
    if kind == "share":
        link = visit.request.build_absolute_uri(address)
        messages.info(visit.request, _("Share this link: %s") % link)
        return redirect(address)
    return redirect(f"{address}#reactions")


@idempotent
@page("POST")
def unfollow(visit: AppVisit, number: int) -> HttpResponse:
    """Unfollows a story. It needs neither a ticket nor profiling, since it only removes data."""
    _set_following(visit, number, False)
    return redirect("following")


def _would_undo(visit: AppVisit, kind: str, ticket: Ticket) -> bool:
    return ticket.article in visit.history.in_effect(_UNDOES[kind])


def _set_following(visit: AppVisit, number: int, wanted: bool) -> None:
    if not wanted:
        story_follows.unfollow(visit.reader.id, number)
    else:
        try:
            story_follows.follow(visit.reader.id, number)
        except story_follows.TooManyFollows:
            advice = _("You can follow up to %d stories. Unfollow one first.") % story_follows.MOST
            raise Refusal(HTTPStatus.FORBIDDEN, advice) from None


def _ticket(visit: AppVisit) -> Ticket:
    return Ticket.required(visit.request.POST.get("ticket", ""), visit.profiled_id())
