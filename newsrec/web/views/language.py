"""Switches the app's language for one browser."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from newsrec.web.gate import page
from newsrec.web.refusals import Refusal
from newsrec.web.visit import Visit
from newsrec.web.visitor import set_cookie


@page("GET")
def language(visit: Visit, code: str) -> HttpResponse:
    """A link and not a form, whose token would put a cookie on every visitor's first page."""
    if code not in dict(settings.LANGUAGES):
        raise Refusal(HTTPStatus.NOT_FOUND)
    back = visit.request.GET.get("back", "")
    is_here = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = HttpResponseRedirect(back if is_here else reverse("front"))
    set_cookie(response, settings.LANGUAGE_COOKIE_NAME, code)
    return response
