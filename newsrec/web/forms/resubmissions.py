"""Middleware that carries out a form once, however often a browser sends it.

Django masks the CSRF token afresh for each page that it renders. So two requests with the same
token and values are one press repeated: a double click, a reload, or a retry on a slow network.
The later one waits for the first, and gets its response.
"""

import hashlib
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware import csrf
from django.urls import is_valid_path
from django.utils.crypto import salted_hmac

from newsrec.storage.lease import Lease
from newsrec.web.cookies import cookie_name
from newsrec.web.forms import responses
from newsrec.web.forms.posted import TOKEN
from newsrec_core.time import DAY, MINUTE


def idempotent(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Marks a view that only sets a state, so that it may run again, even for an old page."""
    view.is_idempotent = True  # type: ignore[attr-defined]
    return view


def carried_out(response: HttpResponse) -> HttpResponse:
    """Marks a page that answers a form which was carried out. A redirect needs no mark."""
    response.is_carried_out = True  # type: ignore[attr-defined]
    return response


class ResubmissionMiddleware:
    """It comes before any middleware that sets a cookie, since the second response needs them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not (press := _press(request)):
            return self._get_response(request)
        with Lease(f"form:{press}").taken_unless_redis_is_down():
            if earlier := responses.find(_in_browser(press, request.COOKIES)):
                return earlier
            response = self._get_response(request)
            # A form that was refused or only previewed did nothing, and may be tried again.
            if response.status_code == HTTPStatus.FOUND or hasattr(response, "is_carried_out"):
                _keep(press, request, response)
            return response


def _press(request: HttpRequest) -> str | None:
    """Returns a hash of all that a page's form sent, or None if the request is no such form."""
    if request.method != "POST":
        return None
    if len(request.POST.get(TOKEN, "")) != csrf.CSRF_TOKEN_LENGTH:
        return None  # a script may send the cookie's own value, which every page shares
    match = is_valid_path(request.path_info)
    if not match or hasattr(match.func, "is_idempotent"):
        return None
    files = []
    for name, file in ((name, each) for name, many in request.FILES.lists() for each in many):
        files.append((name, file.name, hashlib.sha256(file.read()).hexdigest()))
        file.seek(0)
    sent = repr((request.get_full_path(), list(request.POST.lists()), files))
    return salted_hmac("newsrec.web.forms.press", sent, algorithm="sha256").hexdigest()


def _keep(press: str, request: HttpRequest, response: HttpResponse) -> None:
    """Keeps a response for a second press, which may come before or after its cookies arrive."""
    later = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    requests = {_in_browser(press, cookies) for cookies in (request.COOKIES, later)}
    # Anyone may post the app's forms, so those mustn't fill Redis.
    responses.keep(requests, response, DAY if request.user.is_authenticated else 10 * MINUTE)


def _in_browser(press: str, cookies: dict[str, str]) -> str:
    """Returns a press with the cookies that say who made it, so nobody else gets its response."""
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME, cookie_name("reader"))
    return repr((press, *(cookies.get(name, "") for name in names)))
