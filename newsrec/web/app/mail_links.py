"""The views behind the links in a mail. Whoever has a link's secret may use it.

They need no cookie, and work with the app switched off. Mail scanners open links, so only a POST
confirms or ends a subscription.
"""

from contextlib import AbstractContextManager
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from newsrec.base.config import config
from newsrec.base.translations import first_translated
from newsrec.models import Mailing, Subscription
from newsrec.notifications.highlights import subscriptions
from newsrec.pages.readers import chosen_languages
from newsrec.storage import articles
from newsrec.web.app.decorators import View, refuse_prefetch, respond_as_page
from newsrec.web.app.visit import skip_on_outage
from newsrec.web.user_agents import from_crawler


def _link(view: View) -> View:
    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def served(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = respond_as_page(request, lambda: view(request, **arguments))
        response["Referrer-Policy"] = "no-referrer"
        return response

    return served


@_link
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if not (subscription := subscriptions.asked_with(token)):
        return _page(request, _("This link has lapsed"), status=HTTPStatus.NOT_FOUND)
    email = subscription.asked_email
    with _in_language_of(subscription.reader_id):
        if request.method != "POST":
            return _page(request, _("Get highlights by e-mail?"), email, _("Confirm"))
        subscriptions.confirm(token)
        return _page(request, _("You are subscribed"), email)


@_link
def leave(request: HttpRequest, token: str) -> HttpResponse:
    """Ends the highlights of the reader whom a mail was for. Its POST is RFC 8058's one click."""
    if (reader_id := subscriptions.reader_with(token)) is None:
        advice = _("To unsubscribe, use the link in your latest mail.")
        return _page(request, _("This link has lapsed"), advice, status=HTTPStatus.NOT_FOUND)
    with _in_language_of(reader_id):
        if request.method == "POST":
            subscriptions.unsubscribe(reader_id)
        elif subscription := Subscription.objects.filter(reader_id=reader_id).first():
            # A mailbox that the reader has left may be someone else's now.
            is_here = subscription.token == token and subscription.active_email
            return _page(request, _("Stop the highlights?"), is_here or "", _("Unsubscribe"))
        return _page(request, _("You are unsubscribed"))


@_link
def open_article(request: HttpRequest, request_id: str, position: int) -> HttpResponse:
    refuse_prefetch(request)
    mailing = Mailing.objects.filter(request_id=request_id).first()
    found = list(articles.by_number(mailing.articles[position - 1 : position])) if mailing else []
    if not (mailing and found):
        return _page(request, _("This link has lapsed"), status=HTTPStatus.NOT_FOUND)
    [article] = found
    in_app = config().app and reverse("article", args=[article["number"]])
    if "withdrawn_at" in article or not (url := article.get("url") or in_app):
        with _in_language_of(mailing.reader_id):
            return _page(request, _("This article is no longer available"), status=HTTPStatus.GONE)
    if request.method == "GET" and not from_crawler(request):
        with skip_on_outage():
            address = request.META.get("REMOTE_ADDR", "")
            subscriptions.record_click(mailing, position, article["_id"], address)
    return HttpResponseRedirect(url)


def _in_language_of(reader_id: str) -> AbstractContextManager[None]:
    """Switches to the language of a reader's mail. If none is known, the browser's stays."""
    subscription = Subscription.objects.filter(reader_id=reader_id).first()
    own = subscription.language if subscription else ""
    theirs = own or first_translated(chosen_languages(reader_id))
    return translation.override(theirs or translation.get_language())


def _page(
    request: HttpRequest, title: str, detail: str = "", button: str = "", status: int = 200
) -> HttpResponse:
    context = {"site": config(), "title": title, "detail": detail, "button": button}
    return render(request, "highlights/page.html", context, status=status)


urlpatterns = [
    path("<slug:token>/confirm", confirm, name="highlights-confirm"),
    path("<slug:token>/leave", leave, name="highlights-leave"),
    path("<slug:request_id>/<int:position>", open_article, name="highlights-open"),
]
