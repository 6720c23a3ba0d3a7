"""Switches the app's language for one browser."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpResponse

from newsrec.web.app.back import redirect_back
from newsrec.web.app.cookies import set_cookie
from newsrec.web.app.decorators import page
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit


@page("GET")
def language(visit: AppVisit, code: str) -> HttpResponse:
    """Sets the language by a link, as a form's CSRF token would give every visitor a cookie."""
    if code not in dict(settings.LANGUAGES):
        raise Refusal(HTTPStatus.NOT_FOUND)
    response = redirect_back(visit.request.GET, "front")
    set_cookie(response, settings.LANGUAGE_COOKIE_NAME, code)
    return response
