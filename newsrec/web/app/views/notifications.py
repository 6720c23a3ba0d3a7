"""The reader's inbox, their notification settings and their browser's push subscription."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from newsrec.accounts import profiles
from newsrec.articles.wording import Mark, Moment, marks_of
from newsrec.base.errors import UserError
from newsrec.models import ReaderProfile
from newsrec.notifications.push import inbox, notifications, web_push
from newsrec.social import accounts, follows
from newsrec.storage import articles, reader_cache
from newsrec.web.app.decorators import page
from newsrec.web.app.forms import NotificationsForm, SubscriptionForm
from newsrec.web.app.layout import render_page
from newsrec.web.app.people import Person
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit
from newsrec.web.cookies import cookie_name, set_cookie
from newsrec.web.forms.resubmissions import idempotent

LISTED = 50


@page("GET", "POST")
def listed(visit: AppVisit) -> HttpResponse:
    reader_id, policy = visit.reader.id, visit.site_cache.policy
    account = accounts.find(reader_id)
    chosen = {"notifications": not (account and account.push_off_at), "timezone": _zone(reader_id)}
    if visit.request.method == "POST":
        return _save(visit, NotificationsForm(visit.request.POST, initial=chosen))
    items = inbox.of(reader_id)[:LISTED]
    if visit.visitor.profiling and any(each.notification.seen_at is None for each in items):
        notifications.mark_seen(reader_id)
    elif visit.visitor.reader_id:
        reader_cache.forget([reader_id])  # the bell may still count one that is now hidden
    context = {
        "title": _("Notifications"),
        "items": [_shown(item, visit.now) for item in items],
        "form": NotificationsForm(initial=chosen),
        "can_stop": visit.visitor.reader_id and chosen["notifications"],
        "policy": policy,
        "push_key": web_push.public_key(),
        "subscribed": notifications.is_subscribed(reader_id, _subscription(visit)),
    }
    return render_page(visit, "notifications.html", context)


@page("GET")
def opened(visit: AppVisit, number: int) -> HttpResponse:
    for item in inbox.of(visit.reader.id, pk=number):
        if visit.visitor.profiling:
            notifications.mark_opened(visit.reader.id, number)
        if item.article:
            return redirect("article", item.article["number"])
        if item.account:
            return redirect(Person.of(item.account).url)
    return redirect("notifications")


@idempotent
@page("POST")
def push(visit: AppVisit) -> HttpResponse:
    """Starts or stops push for the script. A cookie remembers it, so signing out can end it."""
    response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    if "stop" in visit.request.POST:
        stop_pushing(visit)
        return response
    reader_id, form = visit.profiled_id(), SubscriptionForm(visit.request.POST)
    if not form.is_valid():
        raise Refusal(HTTPStatus.BAD_REQUEST)
    given = form.cleaned_data
    zone = given.pop("timezone")
    try:
        subscription = notifications.subscribe(reader_id, asked_in=visit.asked_in, **given)
    except UserError:
        raise Refusal(HTTPStatus.BAD_REQUEST) from None
    if zone and not _zone(reader_id):
        profiles.set_profiles([{"id": reader_id, "timezone": zone}])
    set_cookie(response, cookie_name("push"), str(subscription))
    return response


def stop_pushing(visit: AppVisit) -> None:
    """Ends this browser's push subscription."""
    notifications.unsubscribe(visit.reader.id, pk=_subscription(visit))


def _shown(item: inbox.InboxItem, now: int) -> tuple[inbox.InboxItem, Moment, list[Mark]]:
    marks = marks_of(articles.facts(item.article), now) if item.article else []
    return item, Moment.of(item.notification.time, now), marks


def _save(visit: AppVisit, form: NotificationsForm) -> HttpResponse:
    """Saves a reader's choices. Without profiling, they can only turn notifications off."""
    if not form.is_valid():
        raise Refusal(HTTPStatus.BAD_REQUEST)
    wanted, zone = form.cleaned_data["notifications"], form.cleaned_data["timezone"]
    if "stop_here" in form.data:
        stop_pushing(visit)
    elif wanted or visit.visitor.profiling:
        follows.set_up(visit.profiled_id(), notifications=wanted)
        profiles.set_profiles([{"id": visit.profiled_id(), "timezone": zone or None}])
    elif reader_id := visit.visitor.reader_id:
        follows.set_up(reader_id, notifications=False)
    messages.info(visit.request, _("Your details are saved."))
    return redirect("notifications")


def _zone(reader_id: str) -> str | None:
    return ReaderProfile.objects.filter(id=reader_id).values_list("timezone", flat=True).first()


def _subscription(visit: AppVisit) -> int:
    given = visit.request.COOKIES.get(cookie_name("push"), "")
    return int(given) if given.isdecimal() and len(given) < 18 else 0
