"""The decorator of the app's views, and the site's error views.

`page` checks who may ask, picks the language and sets the security headers. It isn't middleware,
so that the desk and the API's pages are left as they are.
"""

import logging
import sys
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeAlias

from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseNotFound
from django.shortcuts import redirect
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from newsrec.base.config import config
from newsrec.pages.serving import ClaimContention
from newsrec.storage.failures import store_failure
from newsrec.web.app import caching, first_request
from newsrec.web.app.refresh import Refresh
from newsrec.web.app.refusals import Refusal, refusal_page
from newsrec.web.app.resending import Resending
from newsrec.web.app.visit import AppVisit
from newsrec.web.app.visitor import Visitor
from newsrec.web.cookies import cookie_name, delete_cookie
from newsrec.web.forms.posted import TOKEN
from newsrec.web.state import site_cache_of, state_of

View: TypeAlias = Callable[..., HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' https: http:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)

logger = logging.getLogger(__name__)


def page(
    *methods: str, public: bool = False, cached_for_back: bool = False
) -> Callable[[View], View]:
    """Makes a Django view of a function that takes an `AppVisit`.

    Crawlers get only `public` pages. A `cached_for_back` page is kept for the Back button.
    """
    allowed = [*methods, "HEAD"] if "GET" in methods else methods

    def decorate(view: View) -> View:
        @csrf_protect
        def admitted(request: HttpRequest, /, **arguments: Any) -> HttpResponse:
            visitor = Visitor.of(request)
            if not (public or visitor.is_person):
                return redirect("front")
            if visitor.is_unchecked and not public:
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE)
            return _with_cookies(
                view, AppVisit(request, visitor, site_cache_of(request)), arguments
            )

        @csrf_exempt  # `admitted` checks, so that the headers which that adds can be changed here
        @wraps(view)
        def served(request: HttpRequest, /, **arguments: Any) -> HttpResponse:
            if request.method not in allowed and config().app:
                return HttpResponseNotAllowed(allowed)
            response = _respond_if_ready(request, lambda: admitted(request, **arguments))
            if Refresh.of(request):
                response.cookies.clear()  # or, arriving late, they would undo a sign-in
            elif cached_for_back and response.status_code == HTTPStatus.OK:
                caching.keep_for_back(request, response)
            return response

        return served

    return decorate


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _respond_if_ready(request, lambda: refusal_page(request, Refusal(HTTPStatus.NOT_FOUND)))


def server_error(request: HttpRequest) -> HttpResponse:
    """Renders the site's 500 page, or a 503 in an outage, as when the desk has no SQL."""
    error = sys.exception()
    is_outage = isinstance(error, Exception) and store_failure(error)
    status = HTTPStatus.SERVICE_UNAVAILABLE if is_outage else HTTPStatus.INTERNAL_SERVER_ERROR
    return respond_as_page(request, lambda: refusal_page(request, Refusal(status)))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_page(request, Refusal(HTTPStatus.FORBIDDEN))


def respond_as_page(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """Calls `respond` in the visitor's language, renders refusals and outages, and sets headers."""
    with translation.override(translation.get_language_from_request(request), deactivate=True):
        try:
            response = respond()
        except Exception as error:
            response = _refused(request, _refusal_for(error))
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response["Cache-Control"] = "no-store"
    return response


def refuse_prefetch(request: HttpRequest) -> None:
    """Refuses a prefetch, which would use a page up or count as a read. A click asks again."""
    if "prefetch" in request.META.get("HTTP_SEC_PURPOSE", ""):
        raise Refusal(HTTPStatus.FORBIDDEN)


def _with_cookies(view: View, visit: AppVisit, arguments: dict[str, Any]) -> HttpResponse:
    """Returns the view's response, with the reader's cookies set or deleted."""
    request, visitor = visit.request, visit.visitor
    has_deferred = visitor.is_person and cookie_name("first") in request.COOKIES
    is_recorded = has_deferred and first_request.record(request, visitor)
    response = view(visit, **arguments)
    if visit.deferred:
        visit.deferred.send(response, visit.reader.id)
    elif is_recorded:
        delete_cookie(response, cookie_name("first"))
    if visitor.needs_cookie and cookie_name("reader") not in response.cookies:
        visitor.remember(response)
    return response


def _respond_if_ready(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    if not config().app:
        return HttpResponseNotFound("There is no such page.", content_type="text/plain")

    def checked() -> HttpResponse:
        if not state_of(request).ready.is_set():
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE)
        refuse_prefetch(request)
        return respond()

    return respond_as_page(request, checked)


def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Returns a refusal's page. If it will pass, a form that was sent is there to send again."""
    if not (request.method == "POST" and refusal.will_pass and TOKEN in request.POST):
        return refusal_page(request, refusal)
    # The token may not have been checked yet, and another site's form must get no good one.
    with_form = csrf_protect(refusal_page)
    return with_form(request, refusal, resending=Resending.of(request.POST))


def _refusal_for(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, ClaimContention):
        return Refusal(HTTPStatus.TOO_MANY_REQUESTS, retry_after=1)
    if not (failure := store_failure(error)):
        raise error
    logger.error("%s", failure)
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE)
