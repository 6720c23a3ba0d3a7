"""The Django admin site that holds the desk's pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from unfold.sites import UnfoldAdminSite

from newsrec.audit.entries import Kind
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.web.app import known_browsers
from newsrec.web.desk.alarms import alarms
from newsrec.web.desk.forms.sign_in import DeskSignInForm
from newsrec.web.desk.rights import Right, actor_of, bound_to, rights_of


class Desk(UnfoldAdminSite):  # type: ignore[misc]
    login_form = DeskSignInForm
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return Right.LOOK in rights_of(request)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return _remembering(request, super().login(request, extra_context))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().password_change(request, extra_context)
        if _was_accepted(request, response):
            actor_of(request).did("changed the password of", Kind.PERSON, request.user)
        return _remembering(request, response)

    def extra_context(self, context: dict[str, Any], request: HttpRequest) -> dict[str, Any]:
        """Adds the user's rights and the alarms to every page's context."""
        rights = rights_of(request)
        active = alarms(clock.now(), bound_to(request)) if rights else []
        return context | {
            "may": dict.fromkeys(rights, True),
            "alarms": active,
            "is_demo": config().demo,
            "environment_title_prefix": f"({len(active)})" if active else "",
        }


def _was_accepted(request: HttpRequest, response: HttpResponse) -> bool:
    return request.method == "POST" and isinstance(response, HttpResponseRedirect)


def _remembering(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Marks the browser as known, if the form that it sent had the right password."""
    if _was_accepted(request, response) and request.user.is_authenticated:
        known_browsers.remember(request, response, request.user)
    return response


desk = Desk()
