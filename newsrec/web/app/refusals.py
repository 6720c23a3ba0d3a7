"""The page that says why a request wasn't met."""

from dataclasses import dataclass
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from newsrec.base.config import config

_HEADINGS = {
    HTTPStatus.BAD_REQUEST: _("That request made no sense to us"),
    HTTPStatus.FORBIDDEN: _("That didn’t go through"),
    HTTPStatus.NOT_FOUND: _("There is no such page"),
    HTTPStatus.GONE: _("This article is no longer available"),
    HTTPStatus.TOO_MANY_REQUESTS: _("Too many attempts"),
    HTTPStatus.INTERNAL_SERVER_ERROR: _("Something went wrong on our side"),
    HTTPStatus.SERVICE_UNAVAILABLE: _("We’ll be right back"),
}
_ADVICE = {
    HTTPStatus.FORBIDDEN: _("Check that cookies are allowed, reload the page and try again."),
    HTTPStatus.SERVICE_UNAVAILABLE: _("Try again in a moment."),
}


@dataclass
class Refusal(Exception):
    status: HTTPStatus
    advice: str = ""
    retry_after: int = 0  # seconds

    @property
    def will_pass(self) -> bool:
        return self.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def refusal_page(request: HttpRequest, refusal: Refusal, **more: object) -> HttpResponse:
    """Renders an error page without asking any store, since one may be the cause."""
    context = {
        **more,
        "site": config(),
        "title": _HEADINGS[refusal.status],
        "advice": refusal.advice or _ADVICE.get(refusal.status),
    }
    response = render(request, "newsrec/refusal.html", context, status=refusal.status)
    if refusal.retry_after or refusal.status == HTTPStatus.SERVICE_UNAVAILABLE:
        response["Retry-After"] = refusal.retry_after or 1
    return response
