"""Answers the app's lists in a greenlet, with only the middleware that they need.

They use no session, user, message or static file, and `page` sees to the CSRF cookie. No signal
is sent, as the event loop has no SQL connections.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest, get_script_name
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.common import CommonMiddleware
from django.middleware.security import SecurityMiddleware
from django.urls import resolve, set_script_prefix
from django.utils.log import log_response

_resolved = lru_cache(256)(resolve)


class AppPagesHandler:
    def __init__(self) -> None:
        self._respond: Any = convert_exception_to_response(_call_view)
        for middleware in (XFrameOptionsMiddleware, CommonMiddleware, SecurityMiddleware):
            self._respond = convert_exception_to_response(middleware(self._respond))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        set_script_prefix(get_script_name(environ))
        response = self._respond(request := WSGIRequest(environ))
        if response.status_code >= 400:
            reason = response.reason_phrase
            log_response("%s: %s", reason, request.path, response=response, request=request)
        cookies = [("Set-Cookie", each.OutputString()) for each in response.cookies.values()]
        status = f"{response.status_code} {response.reason_phrase}"
        start_response(status, [*response.items(), *cookies])
        return [response.content]


def _call_view(request: HttpRequest) -> HttpResponse:
    found = request.resolver_match = _resolved(request.path_info)
    response: HttpResponse = found.func(request, **found.kwargs)
    return response
