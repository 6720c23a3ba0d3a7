"""The desk's error pages. If the cause will pass, they hold what was typed, to send again."""

import logging
from http import HTTPStatus

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from newsrec.articles.search.postings import TooSlow
from newsrec.base.errors import UserError
from newsrec.storage.failures import store_failure
from newsrec.web.app import decorators as app
from newsrec.web.desk.site import desk
from newsrec.web.forms.posted import TOKEN, values_in

_TITLES = {403: "Not allowed", 404: "Not found", 503: "Try again in a moment"}
# Django gives this reason only once a request's Origin header has proved to be the site's own.
_OLD_TOKEN = "CSRF token from POST incorrect."

logger = logging.getLogger(__name__)


def for_error(request: HttpRequest, error: Exception) -> HttpResponse:
    """Returns the page that explains an error, or raises it again if it is a bug."""
    match error:
        case PermissionDenied():
            return _page(request, HTTPStatus.FORBIDDEN, str(error))
        case Http404():
            return not_found(request, "There is no such thing, or not any more.")
        case TooSlow():
            return unavailable(request, str(error))
        case UserError():
            return _page(request, HTTPStatus.BAD_REQUEST, str(error))
    if not (failure := store_failure(error)):
        raise error
    logger.error("%s", failure)
    return unavailable(request, str(failure))


def not_found(request: HttpRequest, advice: str) -> HttpResponse:
    return _page(request, HTTPStatus.NOT_FOUND, advice)


def unavailable(request: HttpRequest, advice: str) -> HttpResponse:
    response = _page(request, HTTPStatus.SERVICE_UNAVAILABLE, advice, sent=_sent(request))
    response["Retry-After"] = 1
    return response


def signed_out(request: HttpRequest) -> HttpResponse | None:
    """Returns a page in place of the sign-in page, if that would lose a form."""
    if desk.has_permission(request) or (sent := _sent(request)) is None:
        return None
    advice = "You are signed out. Sign in, in another tab, and then send the form again from here."
    return _not_saved(request, advice, sent)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The site's view for a failed CSRF check. Any sign-in outdates the forms in other tabs."""
    is_desks = request.resolver_match and request.resolver_match.app_name == "admin"
    is_ours = reason == _OLD_TOKEN and "Origin" in request.headers
    if is_desks and is_ours and (sent := _sent(request)) is not None:
        advice = "Someone has signed in from this browser since the form was opened."
        return _not_saved(request, advice, sent)
    return app.csrf_failure(request, reason)


def _sent(request: HttpRequest) -> list[tuple[str, str]] | None:
    """Returns the values of a page's form, unless one is a password, which no page repeats."""
    if TOKEN not in request.POST or any("password" in name for name in request.POST):
        return None
    return values_in(request.POST)


def _not_saved(request: HttpRequest, advice: str, sent: list[tuple[str, str]]) -> HttpResponse:
    response = _page(
        request, HTTPStatus.FORBIDDEN, advice, title="Nothing was saved yet", sent=sent
    )
    add_never_cache_headers(response)
    return response


def _page(request: HttpRequest, status: HTTPStatus, advice: str, **more: object) -> HttpResponse:
    context: dict[str, object] = {
        "title": _TITLES.get(status, "Nothing was changed"),
        "advice": advice,
        "sent": None,
    }
    context["is_nav_sidebar_enabled"] = desk.has_permission(request)
    return render(
        request, "desk/problem.html", desk.each_context(request) | context | more, status=status
    )
